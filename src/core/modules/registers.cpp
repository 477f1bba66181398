#include "core/modules/registers.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "cache/kernels.h"
#include "core/immortal.h"
#include "core/memory/range.h"
#include "core/modules/occupancy.h"

namespace hostwarp::core {
namespace {

// Few enough never to be a limit.
constexpr uint32_t kFewRegisters = 32;

uint32_t askForEstimate(const image::Program& program, const image::KernelDescription& kernel) try {
  return std::stoul(cache::query(compiler::Request::Task::EstimateRegisters, program, kernel.name));
} catch (const cache::CompileError&) {
  return kFewRegisters;  // Launching the kernel will report the error.
}

// Cached, since libraries ask for the occupancy before every launch.
uint32_t estimate(const image::Program& program, const image::KernelDescription& kernel) {
  struct Estimates {
    std::mutex mutex;
    std::map<image::Hash, uint32_t> byKernel;
  };
  auto& [mutex, byKernel] = immortal<Estimates>();
  const image::Hash key = image::hashOf(kernel.name, program.hash());
  std::unique_lock lock(mutex);
  if (const auto known = byKernel.find(key); known != byKernel.end()) return known->second;
  lock.unlock();
  const uint32_t registers = askForEstimate(program, kernel);
  lock.lock();
  return byKernel[key] = registers;
}

// The assembler spills what does not fit within the kernel's bounds.
uint32_t mostRegistersWithin(const image::LaunchBounds& bounds) {
  const uint64_t threads =
      bounds.requiredBlock ? bounds.requiredBlock->volume() : bounds.maxThreads;
  const uint64_t warps = roundUp(threads, abi::kWarpSize) / abi::kWarpSize * bounds.leastBlocks;
  const uint32_t most = std::max(mostRegistersFor(std::max<uint64_t>(warps, 1)), kFewRegisters);
  return bounds.maxRegisters == 0 ? most : std::min(most, bounds.maxRegisters);
}

}  // namespace

uint32_t likelyRegisters(const image::Program& program, const image::KernelDescription& kernel) {
  if (kernel.areRegistersExact) return kernel.registers;
  return std::min(kernel.registers != 0 ? kernel.registers : estimate(program, kernel),
                  mostRegistersWithin(kernel.bounds));
}

}  // namespace hostwarp::core
