// What compiled kernels and the runtime agree on. Cached kernels are keyed by our build, so this
// may change freely. Freestanding: the device library includes it.
#pragma once

namespace hostwarp::abi {

using u32 = unsigned;
using u64 = __UINT64_TYPE__;

constexpr u32 kWarpSize = 32;
constexpr u32 kMaxBlockThreads = 1024;
constexpr u32 kWarpgroupThreads = 4 * kWarpSize;
constexpr u32 kNamedBarriers = 16;  // Each warpgroup has one more, which PTX cannot name.
constexpr u32 kBarrierCount = kNamedBarriers + kMaxBlockThreads / kWarpgroupThreads;
constexpr u32 kClockKilohertz = 1'980'000;
constexpr u32 kMaxParameterBytes = 32764;
constexpr u32 kMaxConstantBytes = 64 * 1024;
constexpr u32 kSharedBytesWithoutOptIn = 48 * 1024;

// A shared address is the block's rank in its cluster, shifted by this, plus an offset.
constexpr u32 kClusterRankShift = 24;
constexpr u32 kMaxClusterBlocks = 16;
// The start of each block's shared memory is the system's, as on the GPU.
constexpr u32 kReservedSharedBytes = 1024;
// What shared and local memory hold before they are written: a NaN in every float format.
constexpr u32 kUnwrittenWord = 0xfff9ffa5;

struct Dim3 {
  u32 x = 1, y = 1, z = 1;

  constexpr u64 volume() const { return u64{x} * y * z; }
  friend constexpr bool operator==(const Dim3&, const Dim3&) = default;
};

// Why a launch ended early.
enum class Fault : u32 {
  None,
  IllegalAddress,
  MisalignedAddress,
  InvalidAddressSpace,
  IllegalInstruction,
  InvalidFunctionPointer,
  Trap,
  Assert,
  StackOverflow,
  Deadlock,
  OutsideSurface,
  AnisotropicFilter,
  OutOfMemory,  // For its local memory.
};

// What a thread can ask of the runtime. Pointers among the arguments are device addresses.
enum class Service : u32 {
  Printf,      // (format, arguments) -> number of arguments
  AssertFail,  // (message, file, line, function); the caller then raises Fault::Assert
  Malloc,      // (bytes, alignment) -> address, or 0
  Free,        // (address)

  // The device runtime. Each stands for the calls that bitcode/device_runtime.cpp gives it.
  GetParameterBuffer,
  Launch,
  PrepareLaunch,
  LaunchPrepared,
  CreateStream,
  DestroyStream,
  WaitForEvent,
  CreateEvent,
  DestroyEvent,
  RecordEvent,
  Allocate,
  Release,
  CopyRows,
  CopyBox,
  FillRows,
  FillBox,
  LastError,
  ErrorName,
  ErrorDescription,
  Device,
  DeviceCount,
  RuntimeVersion,
  CacheConfig,
  BankConfig,
  Limit,
  DeviceAttribute,
  KernelAttributes,
  Occupancy,
  LaunchGraph,
  SetNodeArgument,
  SetNodeGrid,
  SetNodeEnabled,
  UpdateNodes,

  BulkCopy,  // The engine serves it itself: see abi/bulk_copy.h.

  // These too, for Variant::shuffled.
  BeforeLoad,    // (address, bytes, bypassesCache) -> the address to load from instead
  BeforeStore,   // (address, bytes)
  BeforeUpdate,  // (address, bytes)
  AcquireFence,  // Both for the whole device.
  ReleaseFence,
  CopyIssue,  // These five take the operands of the primitives of the same names.
  CopyCommit,
  CopyWait,
  CopyAttach,
  CopyTest,
  LaunchDependents,
  HasPrerequisiteEnded,  // () -> 0 or 1
};
constexpr u32 kServiceArguments = 8;

// Facts that hold for a whole launch, read with __hw_launch_fact.
enum class Fact : u32 {
  DynamicSharedBytes,
  GridId,
  IsExplicitCluster,
  Multiprocessors,
  WarpSlots,  // Of each multiprocessor.
  EnvReg1,    // Cooperative launch: the high and low halves of the grid's workspace address.
  EnvReg2,
  ConstantBase,  // The device addresses that hold constant memory.
  ConstantBytes,
  StackBytes,    // Each thread's limit for calls that cannot be inlined.
  CurrentGraph,  // The handle of the graph that it is in, if kernels may launch that.
  Count,
};

enum class Use : u32 { Read, Write };

// Host memory that kernels reach at its own address.
struct HostRange {
  u64 begin, end;
  bool isWritable;
};

struct Bounds;  // See abi/check.h.
struct Site;

struct Launch {
  Dim3 grid, block, cluster;  // The grid counts blocks, not clusters.
  u64 hostOffset = 0;         // Device address + hostOffset = where the bytes are. Page-aligned.
  const void* parameters = nullptr;  // Aligned as its members are, and to 16 bytes.
  const u64* symbols = nullptr;      // The device address of each of LoadedKernel::symbolNames.
  const HostRange* registered = nullptr;  // Sorted and disjoint; see Variant::registeredMemory.
  u64 registeredCount = 0;
  const Bounds* bounds = nullptr;  // With checks: for each symbol, then each 8 bytes of parameters.
  u64* counters = nullptr;         // With coverage: LoadedKernel::counterCount totals.
  u64 facts[static_cast<u32>(Fact::Count)] = {};

  constexpr u64& operator[](Fact fact) { return facts[static_cast<u32>(fact)]; }
  constexpr u64 operator[](Fact fact) const { return facts[static_cast<u32>(fact)]; }
};

enum class Checks : u32 {
  None,
  Bounds,  // Only stray accesses and the device heap are told of.
  All,
};

// A parameter that decides how far apart the accesses of neighbouring threads are.
struct Stride {
  u32 offset = 0;
  u32 bytes = 0;  // 4 or 8, or 0 for no parameter at all.
  int value = 0;

  friend constexpr bool operator==(const Stride&, const Stride&) = default;
};
constexpr u32 kMostStrides = 12;

struct Strides {
  Stride list[kMostStrides];

  friend constexpr bool operator==(const Strides&, const Strides&) = default;
};

// What one compiled form of a kernel assumes about its launches. Part of the cache key.
struct Variant {
  Dim3 block{0, 0, 0};            // An extent of 0 stands for any.
  bool clustered = false;         // Clusters of more than one block.
  bool registeredMemory = false;  // Honours Launch::registered.
  bool hugeGrid = false;          // See isHugeGrid.
  bool arraysMayOverlap = false;  // See LoadedKernel::needsSeparateArrays.
  bool countsCoverage = false;    // See LoadedKernel::counterCount.
  bool shuffled = false;          // Runs in steps, and lets the engine interfere.
  u32 width = 0;                  // Threads per vector; 0 lets the compiler choose.
  Checks checks = Checks::None;   // Any needs a width from 1 to kWarpSize.
  Strides strides;                // The parameters that have known values.

  friend constexpr bool operator==(const Variant&, const Variant&) = default;
};

// In any other grid the usual global index is known to be positive, which makes signed
// arithmetic on it much cheaper.
constexpr u32 kOrdinaryGridThreads = 1U << 30;
constexpr bool isHugeGrid(const Dim3& grid, const Dim3& block) {
  return u64{grid.x} * block.x > kOrdinaryGridThreads;
}

struct Code;  // Between the compiler and the engine alone: see abi/block.h.

// The one symbol that a compiled kernel exports.
constexpr const char* kKernelSymbol = "hostwarp_kernel";
struct LoadedKernel {
  const Code* code;
  // Variables, functions and kernels whose addresses it uses. A function's address is any value
  // that is unique in the process, and the same as in the initial values of variables.
  const char* const* symbolNames;
  u32 symbolCount;
  u32 siteCount;  // With checks.
  const Site* sites;
  const Strides* strides;  // Those that it may gain from knowing, without values. Null if none.
  // The code is right only for launches whose pointers all lead to different allocations, none of
  // them a variable. Never so with Variant::arraysMayOverlap.
  u32 needsSeparateArrays;
  // With coverage: it counts the threads that pass so many points, which the text describes.
  u32 counterCount;
  const char* coverageMap;
};

}  // namespace hostwarp::abi
