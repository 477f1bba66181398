#include "core/modules/occupancy.h"

#include <algorithm>

#include "core/contexts/device_limits.h"
#include "core/memory/range.h"

namespace hostwarp::core {
namespace {

// Each of a multiprocessor's schedulers has its own share of the registers, and gives them to a
// warp in units.
constexpr uint32_t kSchedulers = 4, kRegisterUnit = 8;
constexpr uint32_t kRegistersOfLane = kRegistersPerMultiprocessor / kSchedulers / abi::kWarpSize;
constexpr uint32_t kMaxThreadRegisters = 255;

// Shared memory has one of these sizes, within what the profile allows.
constexpr uint64_t kSharedKibibytes[] = {0, 8, 16, 32, 64, 100, 132, 164, 196};

uint64_t sharedBytesOfBlock(const BlockNeeds& needs) {
  return roundUp(profile().reservedSharedBytes + needs.sharedBytes, profile().sharedGranule);
}

}  // namespace

int blocksThatFit(const BlockNeeds& needs) {
  const abi::DeviceProfile& device = profile();
  const uint64_t threads =
      std::min<uint64_t>(device.residentThreads, mostThreadsWith(needs.registers));
  const uint64_t blocks =
      std::min<uint64_t>(device.residentBlocks, threads / roundUp(needs.threads, abi::kWarpSize));
  const uint64_t sharedBytes = sharedBytesOfBlock(needs);
  return sharedBytes == 0 ? blocks
                          : std::min(blocks, sharedBytesOfMultiprocessor(needs) / sharedBytes);
}

uint64_t sharedBytesOfMultiprocessor(const BlockNeeds& needs) {
  const uint64_t most = profile().sharedBytes(), least = profile().leastSharedKibibytes * 1024UL;
  const uint64_t wanted = std::max({most * needs.carveout / 100, sharedBytesOfBlock(needs), least});
  for (const uint64_t kibibytes : kSharedKibibytes)
    if (kibibytes * 1024 >= wanted) return std::min(kibibytes * 1024, most);
  return most;
}

uint32_t mostThreadsWith(uint32_t registers) {
  return kRegistersOfLane / roundUp(std::max(registers, 1U), kRegisterUnit) * kSchedulers *
         abi::kWarpSize;
}

uint32_t mostRegistersFor(uint64_t warps) {
  const uint64_t warpsOfScheduler = roundUp(warps, kSchedulers) / kSchedulers;
  return std::min<uint64_t>(kRegistersOfLane / warpsOfScheduler / kRegisterUnit * kRegisterUnit,
                            kMaxThreadRegisters);
}

}  // namespace hostwarp::core
