#include "core/modules/function.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>
#include <span>

#include "cache/kernels.h"
#include "check/checker.h"
#include "core/checking.h"
#include "core/context.h"
#include "core/immortal.h"
#include "core/memory/allocation.h"
#include "core/modules/module.h"
#include "core/settings.h"
#include "coverage/folder.h"

namespace hostwarp::core {
namespace {

// Code for one block shape is faster, but a program that sweeps over shapes must not compile each.
constexpr size_t kMostExactBlocks = 4;

constexpr size_t kMostStrideVariants = 8;
// Either says that the general code costs about as much as compiling does. Threads are known before
// they run, and time also shows the few threads that loop for long.
constexpr uint64_t kThreadsToSpecialize = 1 << 22;
constexpr std::chrono::milliseconds kTimeToSpecialize{40};

// The sizes of elements and small records, and powers of two, which turn divisions into shifts.
bool isSmallStride(int64_t value) {
  constexpr int64_t kLargestElement = 16;
  return (-kLargestElement <= value && value <= kLargestElement) ||
         (value <= abi::kMaxBlockThreads && value > 0 && std::has_single_bit(uint64_t(value)));
}

abi::Strides smallStrides(abi::Strides strides, const std::byte* arguments) {
  for (abi::Stride& stride : strides.list) {
    if (stride.bytes == 0) continue;
    int64_t value = 0;
    std::memcpy(&value, arguments + stride.offset, stride.bytes);
    if (stride.bytes == sizeof(int32_t)) value = static_cast<int32_t>(value);
    stride.value = static_cast<int>(value);
    if (!isSmallStride(value)) stride = {};
  }
  return strides;
}

// Any word may be a pointer. One that leads just outside an allocation could be meant for it.
bool arraysMayOverlap(std::span<const std::byte> arguments) {
  std::vector<const Allocation*> seen;
  for (size_t offset = 0; offset + sizeof(Address) <= arguments.size(); offset += sizeof(Address)) {
    Address address = 0;
    std::memcpy(&address, &arguments[offset], sizeof address);
    const std::shared_ptr<Allocation> holder = allocations().find(address);
    if (holder ? holder->isVariable || std::ranges::count(seen, holder.get())
               : window().contains(address))
      return true;
    if (holder) seen.push_back(holder.get());
  }
  return false;
}

// The checker hears of one warp at a time, and the engine shuffles single warps.
unsigned widthToCompileFor() {
  const unsigned asked = settings().width;
  const bool needsWarps = checker() || settings().shuffleSeed;
  return needsWarps && (asked == 0 || asked > abi::kWarpSize) ? abi::kWarpSize : asked;
}

// A finding may name a line of any kernel that has ever run.
void keepForReports(std::shared_ptr<const abi::Kernel> kernel) {
  struct Kept {
    std::mutex mutex;
    std::set<std::shared_ptr<const abi::Kernel>> kernels;
  };
  Kept& kept = immortal<Kept>();
  const std::lock_guard lock(kept.mutex);
  kept.kernels.insert(std::move(kernel));
}

}  // namespace

LaunchRules Function::rules() const {
  const std::lock_guard lock(mutex_);
  LaunchRules rules = rules_;
  rules.preferCacheByDefault(module_.context().cachePreference);
  return rules;
}

void Function::preferCache(CUfunc_cache preference) {
  const std::lock_guard lock(mutex_);
  rules_.preferCache(preference);
}

void Function::setAttribute(CUfunction_attribute which, int value) {
  const std::lock_guard lock(mutex_);
  rules_.setAttribute(which, value);
}

abi::Dim3 Function::blockToCompileFor(const abi::Dim3& block) {
  if (std::ranges::find(exactBlocks_, block) != exactBlocks_.end()) return block;
  if (exactBlocks_.size() < kMostExactBlocks) return exactBlocks_.emplace_back(block);
  return block.y == 1 && block.z == 1 ? abi::Dim3{0, 1, 1} : abi::Dim3{0, 0, 0};
}

abi::Variant Function::variantFor(const LaunchShape& shape, bool registeredMemory) {
  return {.block = blockToCompileFor(shape.block),
          .clustered = shape.cluster && shape.cluster->volume() > 1,
          .registeredMemory = registeredMemory,
          .hugeGrid = abi::isHugeGrid(shape.grid, shape.block),
          .countsCoverage = coverage::isWanted(),
          .shuffled = settings().shuffleSeed.has_value(),
          .width = widthToCompileFor(),
          .checks = checker() ? checker()->checks() : abi::Checks::None};
}

void Function::prepare(const LaunchShape& shape, bool registeredMemory) {
  std::unique_lock lock(mutex_);
  codeForArguments(variantFor(shape.asRun(description_.bounds), registeredMemory), {}, lock);
}

Function::Choice Function::choose(const LaunchShape& shape, bool registeredMemory,
                                  const std::byte* arguments) {
  std::unique_lock lock(mutex_);
  abi::Variant variant = variantFor(shape, registeredMemory);
  const std::span bytes(arguments, description_.parameterBytes);
  const Code& general = codeForArguments(variant, bytes, lock);
  variant = general.variant;
  if (!general.kernel.strides) return {general};
  variant.strides = smallStrides(*general.kernel.strides, arguments);
  Demand* demand = variant == general.variant ? nullptr : demandFor(variant);
  if (!demand) return {general};
  demand->threads_ += std::min(shape.grid.volume(), kThreadsToSpecialize) * shape.block.volume();
  if (demand->threads_ < kThreadsToSpecialize &&
      Demand::Clock::duration(demand->ticks_) < kTimeToSpecialize)
    return {general, demand};
  return {codeForArguments(variant, bytes, lock)};
}

// Looks at the arguments only if that can matter, and compiles for overlap only once it is seen.
const Function::Code& Function::codeForArguments(const abi::Variant& variant,
                                                 std::span<const std::byte> arguments,
                                                 std::unique_lock<std::mutex>& lock) {
  const Code* code = findCode(variant);
  if (code && !code->kernel.needsSeparateArrays) return *code;
  abi::Variant cautious = variant;
  cautious.arraysMayOverlap = true;
  if (const Code* any = code ? nullptr : findCode(cautious)) return *any;
  return codeOf(arraysMayOverlap(arguments) ? cautious : variant, lock);
}

const Function::Code* Function::findCode(const abi::Variant& variant) const {
  const auto known = std::ranges::find(codes_, variant, &Code::variant);
  return known == codes_.end() ? nullptr : &*known;
}

Function::Demand* Function::demandFor(const abi::Variant& variant) {
  const auto known = std::ranges::find(demands_, variant, &Demand::variant_);
  if (known != demands_.end()) return &*known;
  return demands_.size() < kMostStrideVariants ? &demands_.emplace_back(variant) : nullptr;
}

const Function::Code& Function::codeOf(const abi::Variant& variant,
                                       std::unique_lock<std::mutex>& lock) {
  if (const Code* known = findCode(variant)) return *known;
  lock.unlock();
  Code code = compile(variant);
  lock.lock();
  return codes_.emplace_front(std::move(code));
}

Function::Code Function::compile(const abi::Variant& variant) const {
  const auto refuse = [&](const std::string& cause) {
    return fmt::format("kernel {} cannot run: {}", readableName(), cause);
  };
  try {
    const auto kernel = cache::loadKernel(module_.program(), description_.name, variant);
    if (checker()) keepForReports(kernel);
    Code code{variant, *kernel, kernel};
    for (const char* name : std::span(code.kernel.symbolNames, code.kernel.symbolCount)) {
      const std::optional<Address> address = module_.addressOf(name);
      if (!address) fail(CUDA_ERROR_INVALID_PTX, refuse(fmt::format("{} is not defined", name)));
      code.symbols.push_back(*address);
    }
    if (variant.countsCoverage) code.counters = coverage::openCounters(description_.name, *kernel);
    return code;
  } catch (const cache::CompileError& error) {
    fail(CUDA_ERROR_INVALID_PTX, refuse(error.what()));
  }
}

}  // namespace hostwarp::core
