// The generations of GPU that the emulated device can stand for, and all that differs among them.
#pragma once

#include "abi/architecture.h"

namespace hostwarp::abi {

// How matrix instructions add floats: see TileOperation.
struct TensorCores {
  enum Fp8 { kLikeOthers, kShortSums, kThroughHalves };  // In mma.

  unsigned fractionBits, fusedDepth;
  Fp8 fp8 = kLikeOthers;
  bool hasQuadPairs = false;
  bool hasWarpgroups = false;
};
inline constexpr TensorCores kTuring{.fractionBits = 24, .fusedDepth = 1, .hasQuadPairs = true};
inline constexpr TensorCores kAmpere{24, 1, TensorCores::kShortSums};  // Only Ada has fp8.
inline constexpr TensorCores kHopper{
    .fractionBits = 25, .fusedDepth = 2, .fp8 = TensorCores::kThroughHalves, .hasWarpgroups = true};
inline constexpr TensorCores kBlackwell{25, 2};

struct DeviceProfile {
  Capability capability;

  // For each multiprocessor.
  int residentThreads;
  int residentBlocks;
  int sharedKibibytes;
  int leastSharedKibibytes;  // If a kernel prefers cache.

  int reservedSharedBytes;  // The system's part of each block's shared memory.
  int sharedGranule;        // The unit in which blocks get shared memory.
  int largestCluster;       // Once a kernel has opted in. 0 where there are no clusters.
  int memorySyncDomains;
  int leastPartition;  // The fewest multiprocessors that a green context can have,
  int partitionUnit;   // and what their number is a multiple of.

  // These differ within a generation too, and are those of the model that each row names.
  int cacheKibibytes;
  int persistingCacheKibibytes;
  int memoryMegahertz;
  int memoryBusBits;
  int singleToDoubleRatio;

  TensorCores tensorCores;

  constexpr int sharedBytes() const { return sharedKibibytes * 1024; }
  // Once a kernel has opted in.
  constexpr int mostSharedBytesOfBlock() const { return sharedBytes() - reservedSharedBytes; }
  constexpr int persistingCacheBytes() const { return persistingCacheKibibytes * 1024; }
  constexpr bool hasClusters() const { return largestCluster != 0; }
  constexpr bool hasTensorMaps() const { return capability >= 90; }
};

// With no setting, the device is the first of these that the program's modules allow.
// clang-format off
inline constexpr DeviceProfile kDeviceProfiles[] = {
    { 90, 2048, 32, 228,  0, 1024, 128, 16, 4, 8, 8, 51200, 32000,  2619, 5120,  2, kHopper},     // H100
    { 80, 2048, 32, 164,  0, 1024, 128,  0, 1, 4, 2, 40960, 25600,  1215, 5120,  2, kAmpere},     // A100
    { 86, 1536, 16, 100,  0, 1024, 128,  0, 1, 4, 2,  6144,  4224,  6251,  384, 64, kAmpere},     // A10
    { 89, 1536, 24, 100,  0, 1024, 128,  0, 1, 4, 2, 49152, 33792,  6251,  192, 64, kAmpere},     // L4
    { 75, 1024, 16,  64, 32,    0, 256,  0, 1, 2, 2,  4096,     0,  5001,  256, 32, kTuring},     // T4
    {120, 1536, 24, 100,  0, 1024, 128,  8, 4, 8, 8, 98304, 61440, 14001,  512, 64, kBlackwell},  // RTX 5090
};
// clang-format on

inline constexpr const DeviceProfile& kDefaultProfile = kDeviceProfiles[0];

// Null if there is none.
constexpr const DeviceProfile* findProfile(Capability capability) {
  for (const DeviceProfile& profile : kDeviceProfiles)
    if (profile.capability == capability) return &profile;
  return nullptr;
}

}  // namespace hostwarp::abi
