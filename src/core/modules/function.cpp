#include "core/modules/function.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>
#include <span>

#include "cache/kernels.h"
#include "check/checker.h"
#include "core/contexts/context.h"
#include "core/immortal.h"
#include "core/memory/allocation.h"
#include "core/memory/checking.h"
#include "core/modules/module.h"
#include "core/settings.h"
#include "coverage/folder.h"

namespace hostwarp::core {
namespace {

// Code specialised for a block shape is faster, but a sweep over shapes must not compile each one.
constexpr size_t kMostExactBlocks = 4;

constexpr size_t kMostStrideVariants = 8;

// For a kernel without loops, running this many threads in the quick build takes about as long as
// compiling the optimised build, whatever the kernel's size.
constexpr uint64_t kThreadsOfLargeLaunch = 1 << 16;

// A cooperative grid counts as large: its blocks all start at once, so cannot switch builds later.
bool isLarge(const LaunchShape& shape) {
  return shape.cooperative || shape.grid.volume() >= kThreadsOfLargeLaunch / shape.block.volume();
}

// The checker and coverage keep tables for one build, and a shuffled run must be repeatable.
bool needsOneBuild(const abi::Variant& variant) {
  return variant.checks != abi::Checks::None || variant.countsCoverage || variant.shuffled;
}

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

// Treats every word as a possible pointer. A word in the window but in no allocation could be meant
// for any array, so it counts as overlap.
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

// Checker events cover one warp at a time, and the engine shuffles single warps.
unsigned widthToCompileFor() {
  const unsigned asked = settings().width;
  const bool needsWarps = checker() || settings().shuffleSeed;
  return needsWarps && (asked == 0 || asked > abi::kWarpSize) ? abi::kWarpSize : asked;
}

// Keeps the kernel loaded for ever, since a later finding may name one of its lines.
void keepForReports(std::shared_ptr<const abi::LoadedKernel> kernel) {
  struct Kept {
    std::mutex mutex;
    std::set<std::shared_ptr<const abi::LoadedKernel>> kernels;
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
  const LaunchShape actual = shape.asRun(description_.bounds);
  Lock lock(mutex_);
  chooseForArguments(variantFor(actual, registeredMemory), {.isLarge = isLarge(actual)}, lock);
}

Function::Choice Function::choose(const LaunchShape& shape, bool registeredMemory,
                                  const std::byte* arguments) {
  const Need need{{arguments, description_.parameterBytes}, isLarge(shape)};
  Lock lock(mutex_);
  const Choice choice = chooseWithStrides(variantFor(shape, registeredMemory), need, lock);
  lock.unlock();
  if (need.isLarge) choice.code.tuner->demandOptimized(module_.sharedProgram());
  return choice;
}

Function::Choice Function::chooseWithStrides(abi::Variant variant, Need need, Lock& lock) {
  const Choice general = chooseForArguments(variant, need, lock);
  const abi::Strides* wanted = general.build.kernel->strides;
  if (!wanted || needsOneBuild(variant)) return general;
  variant = general.code.variant;
  variant.strides = smallStrides(*wanted, need.arguments.data());
  if (variant.strides == abi::Strides()) return general;
  if (!std::ranges::count(knownStrides_, variant.strides)) {
    if (knownStrides_.size() == kMostStrideVariants) return general;
    knownStrides_.push_back(variant.strides);
  }
  need.standIn = &general.build;
  return chooseForArguments(variant, need, lock);
}

// Tests the arguments for overlap only if a build depends on it, and compiles a variant for
// overlapping arrays only once they occur.
Function::Choice Function::chooseForArguments(const abi::Variant& variant, const Need& need,
                                              Lock& lock) {
  abi::Variant cautious = variant;
  cautious.arraysMayOverlap = true;
  const Code* code = findCode(variant);
  if (!code) code = findCode(cautious);
  if (code) {
    const bool isSettled = code->tuner->isSettled();
    const cache::Build& best = code->tuner->best();
    if (!best.kernel->needsSeparateArrays) {
      const bool mayMatter = !isSettled && best.prospects.mayNeedSeparateArrays;
      return {*code, best, mayMatter && !arraysMayOverlap(need.arguments)};
    }
  }
  const bool areSeparate = !arraysMayOverlap(need.arguments);
  code = &codeOf(areSeparate ? variant : cautious, need, lock);
  return {*code, code->tuner->best(), areSeparate};
}

const Function::Code* Function::findCode(const abi::Variant& variant) const {
  const auto known = std::ranges::find(codes_, variant, &Code::variant);
  return known == codes_.end() ? nullptr : &*known;
}

const Function::Code& Function::codeOf(const abi::Variant& variant, const Need& need, Lock& lock) {
  if (const Code* known = findCode(variant)) return *known;
  lock.unlock();
  Code code = compile(variant, need);
  lock.lock();
  return codes_.emplace_front(std::move(code));
}

Function::Code Function::compile(const abi::Variant& variant, const Need& need) const {
  const auto refuse = [&](const std::string& cause) {
    return fmt::format("kernel {} cannot run: {}", readableName(), cause);
  };
  try {
    const cache::Tiering tiering =
        needsOneBuild(variant) ? cache::Tiering::Optimized : settings().tiering;
    Code code{variant, cache::loadKernel(module_.sharedProgram(), description_.name, variant,
                                         {tiering, need.isLarge, need.standIn})};
    const std::shared_ptr<const abi::LoadedKernel>& kernel = code.tuner->best().kernel;
    if (checker()) keepForReports(kernel);
    for (const char* name : std::span(kernel->symbolNames, kernel->symbolCount)) {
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
