#include "compiler/analysis/plan.h"

#include <bit>

#include "abi/block.h"
#include "compiler/analysis/cost.h"
#include "compiler/analysis/lane_traffic.h"
#include "compiler/analysis/per_thread.h"
#include "compiler/analysis/streaming_loops.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using abi::kWarpSize;

constexpr unsigned kShortestRow = 8;
constexpr unsigned kMostStreams = 16;  // That the processor prefetches.
// Several warps at once must gain this much, and stay this small, to be worth compiling.
constexpr double kLeastGainFromWidth = 1.1;
constexpr double kLargestWideCode = 2500;
// With more code than this, four registers for each value spill, and are slow to compile.
constexpr double kLargestCodeInManyRegisters = 700;
constexpr unsigned kMostValuesInManyRegisters = 5;

struct Needs {
  bool hasWarpOperations = false;
  bool asksForLockstep = false;  // Even against HOSTWARP_WIDTH.
  bool warpSlots = false;        // A block may have to wait for them, so it must be able to park.
};

Needs findNeeds(Function& function) {
  Needs needs;
  for (Instruction& instruction : instructions(function)) {
    const Primitive primitive = primitiveOf(&instruction);
    needs.hasWarpOperations |= isWarpOperation(primitive) || primitive == Primitive::ActiveLanes;
    needs.asksForLockstep |= primitive == Primitive::ActiveLanes ||
                             primitive == Primitive::RunTile || instruction.isVolatile();
    needs.warpSlots |=
        primitive == Primitive::Multiprocessor || primitive == Primitive::FirstWarpSlot;
  }
  return needs;
}

class Planner {
 public:
  Planner(Kernel& kernel, unsigned vectorBits)
      : kernel_(kernel),
        vectorBits_(vectorBits),
        threads_(kernel.variant.block.volume()),
        warpWidth_(threads_ ? std::min(std::bit_ceil(threads_), kWarpSize) : kWarpSize),
        needs_(findNeeds(kernel.function)) {}

  Plan run() {
    plan_.needsWarpSlots = needs_.warpSlots;
    unsigned forced = forcedWidth();
    if (kernel_.prefersOneLane) {
      split(false);
      forced = allowsPartOfAWarp() ? 1 : warpWidth_;
    }
    const bool slicesWarpOperations = forced && forced < warpWidth_ && needs_.hasWarpOperations;
    StreamingLoops streaming(kernel_.function);
    split(slicesWarpOperations);
    if (!forced && movesAsOneBlock() &&
        streaming.addBarriers(plan_.regions, plan_.orders, threads_)) {
      split(false);
      if (!movesAsOneBlock()) {
        streaming.removeBarriers();
        split(false);
      }
    }
    if (forced) {
      chooseRow(plan_.isLockstep ? forced : std::min(forced, kWarpSize));
      plan_.reason = "as asked, as far as the kernel allows";
    } else {
      chooseWidth();
    }
    if (plan_.divergence->splitsGangs() && needs_.hasWarpOperations && !parks_) {
      const Geometry geometry = plan_.geometry();
      split(true);
      plan_.divergence = analyze(geometry);
    }
    if (plan_.isLockstep) {
      for (unsigned slot = 0; slot < plan_.regions.slots.size(); ++slot) {
        if (!plan_.divergence->shapeOfSlot(slot).isUniform()) plan_.isBlockWideSlot.reset(slot);
      }
    }
    kernel_.needsSeparateArrays |=
        plan_.geometry().width < warpWidth_ && traffic_ == LaneTraffic::IfArraysOverlap;
    return std::move(plan_);
  }

 private:
  bool movesAsOneBlock() const { return plan_.isLockstep && !plan_.threadsExitEarly; }

  unsigned forcedWidth() const {
    unsigned width = kernel_.variant.width;
    if (!width) return 0;
    width = std::min(std::bit_floor(width), needs_.hasWarpOperations ? warpWidth_ : widest());
    return needs_.asksForLockstep ? std::max(width, warpWidth_) : width;
  }

  // The one rule for running fewer lanes together than the GPU does. See docs/open-results.md.
  bool allowsPartOfAWarp() {
    if (needs_.asksForLockstep) return false;
    if (!traffic_)
      traffic_ = findLaneTraffic(plan_.regions, plan_.orders, *analyze({warpWidth_, warpWidth_}));
    return traffic_ == LaneTraffic::None ||
           (traffic_ == LaneTraffic::IfArraysOverlap && !kernel_.variant.arraysMayOverlap);
  }

  unsigned widest() const {
    return threads_ ? std::min(std::bit_ceil(threads_), abi::kMaxWidth) : kWarpSize;
  }

  void split(bool parks) {
    parks_ = parks;
    plan_.orders.clear();
    plan_.threadsExitEarly = false;
    plan_.regions = splitRegions(kernel_.function, parks);
    for (const Region& region : plan_.regions.list) plan_.orders.emplace_back(*region.function);
    plan_.isLockstep = plan_.regions.onlyBlockBarriers && !kernel_.variant.clustered &&
                       !kernel_.variant.shuffled && !needs_.warpSlots;
    plan_.isBlockWideSlot = BitVector(plan_.regions.slots.size());
    const bool suspends = plan_.regions.list.size() > 1 || plan_.regions.list[0].points.size() > 1;
    if (plan_.isLockstep && suspends) examineWholeBlock();
  }

  void examineWholeBlock() {
    const Divergence block(plan_.regions, plan_.orders, Geometry::wholeBlock(false));
    if (block.splitsGangs()) {
      // A correct kernel's barriers cannot depend on a race, but which threads exit can.
      plan_.isLockstep =
          !Divergence(plan_.regions, plan_.orders, Geometry::wholeBlock(true)).splitsGangs();
      plan_.threadsExitEarly = true;
      return;
    }
    for (unsigned slot = 0; slot < plan_.regions.slots.size(); ++slot) {
      plan_.isBlockWideSlot[slot] = block.shapeOfSlot(slot).isUniform();
    }
    for (const auto [index, order] : enumerate(plan_.orders)) {
      for (const auto [basicBlock, flow] : zip(order.blocks(), block.flowOf(index))) {
        const bool suspends = any_of(*basicBlock, [](const Instruction& instruction) {
          return primitiveOf(&instruction) == Primitive::Suspend;
        });
        plan_.threadsExitEarly |= suspends && !hasAllLanes(order, block.flowOf(index), flow);
      }
    }
  }

  static bool hasAllLanes(const BlockOrder& order, ArrayRef<BlockFlow> flows,
                          const BlockFlow& flow) {
    unsigned source = flow.sameLanesAs;
    while (flows[source].keepsLanes) source = flows[order.ancestorOf(source)].sameLanesAs;
    return source == 0;
  }

  std::unique_ptr<Divergence> analyze(Geometry geometry) const {
    return std::make_unique<Divergence>(plan_.regions, plan_.orders, geometry, parks_);
  }

  // Keeps the geometry if it beats the best so far by `margin`.
  bool consider(Geometry geometry, double margin = 1) {
    std::unique_ptr<Divergence> divergence = analyze(geometry);
    Cost cost = estimateCost(plan_.orders, *divergence, vectorBits_);
    if (divergence->splitsGangs()) cost.cycles *= 2;
    if (plan_.divergence) {
      if (cost.cycles * margin >= best_.cycles) return false;
      if (geometry.width > plan_.geometry().width && cost.codeSize > kLargestWideCode) return false;
    }
    plan_.divergence = std::move(divergence);
    best_ = cost;
    return true;
  }

  // The longest row that never straddles two of the block's.
  unsigned naturalRow(unsigned width) const {
    const abi::Dim3& block = kernel_.variant.block;
    if (block.x == 0 || block.x == threads_) return width;
    const unsigned row = 1U << std::countr_zero(block.x);
    return row < kShortestRow ? width : std::min(row, width);
  }

  void chooseRow(unsigned width, double margin = 1) {
    const unsigned natural = naturalRow(width);
    // Only a whole row can know that a warp's lanes are together.
    if (needs_.hasWarpOperations && natural != width) consider({width, width}, margin);
    consider({width, natural}, margin);
    // Indices are often derived from the warp's number or from half a warp.
    if (natural > kShortestRow * 2)
      consider({width, std::min(natural / 2, kWarpSize)}, margin * kLeastGainFromWidth);
  }

  bool narrowTo(unsigned width, const char* reason) {
    if (width >= warpWidth_ || !allowsPartOfAWarp()) return false;
    plan_.divergence = nullptr;
    chooseRow(width);
    plan_.reason = reason;
    return true;
  }

  void chooseWidth() {
    chooseRow(warpWidth_);
    if (best_.scatters) plan_.strides = findStrides(kernel_.function);
    plan_.reason = warpWidth_ == kWarpSize ? "one warp to a vector" : "the block is no larger";
    if (needs_.hasWarpOperations || warpWidth_ == 1) return;

    if (allowsPartOfAWarp() && consider({1, 1})) {
      plan_.reason = "its lanes mostly gather, or go their own ways";
      return;
    }
    const unsigned lanesInRegister = vectorBits_ / 32;
    if (best_.walksRows && narrowTo(kMostStreams, "memory serves only so many rows at once"))
      return;
    const bool spills = best_.liveVectors > kMostValuesInManyRegisters;
    if (best_.codeSize > kLargestCodeInManyRegisters * (spills ? 1 : 2) &&
        narrowTo(2 * lanesInRegister, "a whole warp would not fit in the registers"))
      return;
    // Between barriers, a branch often leaves out whole warps, which a wider gang cannot skip.
    const unsigned mostRegisters = best_.diverges && plan_.regions.list.size() > 1 ? 4 : 8;
    for (unsigned width = 2 * kWarpSize; plan_.isLockstep && threads_ && threads_ % width == 0 &&
                                         width <= mostRegisters * lanesInRegister;
         width *= 2) {
      chooseRow(width, kLeastGainFromWidth);
      if (plan_.geometry().width != width) break;
      plan_.reason = "several warps at once hide latency";
    }
  }

  Kernel& kernel_;
  unsigned vectorBits_;
  unsigned threads_;    // 0 if not known.
  unsigned warpWidth_;  // The least that holds a whole warp.
  Needs needs_;
  std::optional<LaneTraffic> traffic_;
  bool parks_ = false;
  Plan plan_;
  Cost best_;
};

}  // namespace

Plan planKernel(Kernel& kernel, unsigned vectorBits) { return Planner(kernel, vectorBits).run(); }

}  // namespace hostwarp::compiler
