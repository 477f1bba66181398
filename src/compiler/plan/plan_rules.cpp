#include "compiler/plan/plan_rules.h"

#include <bit>

#include <llvm/ADT/SetOperations.h>

#include "abi/block.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/split_regions.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using abi::kWarpSize;

bool hasAllLanes(const BlockOrder& order, ArrayRef<BlockFlow> flows, const BlockFlow& flow) {
  unsigned source = flow.sameLanesAs;
  while (flows[source].keepsLanes) source = flows[order.ancestorOf(source)].sameLanesAs;
  return source == 0;
}

}  // namespace

PlanRules::PlanRules(KernelIr& kernel)
    : kernel_(kernel),
      threads_(kernel.variant.block.volume()),
      warpWidth_(threads_ ? std::min(std::bit_ceil(threads_), kWarpSize) : kWarpSize) {
  for (Instruction& instruction : instructions(kernel.function)) {
    const Primitive primitive = primitiveOf(&instruction);
    hasWarpOperations_ |= isWarpOperation(primitive) || primitive == Primitive::ActiveLanes;
    asksForLockstep_ |= primitive == Primitive::ActiveLanes || primitive == Primitive::RunTile ||
                        instruction.isVolatile();
    const Access access(instruction);
    showsOrderOfGangs_ |= (access && access.isShared()) || primitive == Primitive::SharedBase ||
                          primitive == Primitive::Service || primitive == Primitive::RunTile ||
                          primitive == Primitive::ShowFrame;
    // A block may have to wait for free warp slots, so it must be able to park.
    plan_.needsWarpSlots |=
        primitive == Primitive::Multiprocessor || primitive == Primitive::FirstWarpSlot;
  }
}

void PlanRules::split(bool parks) {
  parks_ = parks;
  plan_.orders.clear();
  plan_.threadsExitEarly = false;
  plan_.regions = splitRegions(kernel_.function, parks, parked_);
  for (const Region& region : plan_.regions.list) plan_.orders.emplace_back(*region.function);
  plan_.isLockstep = plan_.regions.onlyBlockBarriers && !kernel_.variant.clustered &&
                     !kernel_.variant.shuffled && !plan_.needsWarpSlots;
  plan_.isBlockWideSlot = BitVector(plan_.regions.slots.size());
  if (plan_.isLockstep && suspends()) examineWholeBlock();
}

bool PlanRules::suspends() const {
  return plan_.regions.list.size() > 1 || plan_.regions.list[0].points.size() > 1;
}

bool PlanRules::allowsRowSweeps() const {
  return plan_.isLockstep && !suspends() && !showsOrderOfGangs_ &&
         kernel_.variant.checks == abi::Checks::None;
}

void PlanRules::examineWholeBlock() {
  const Divergence block(plan_.regions, plan_.orders, GangGeometry::wholeBlock(false));
  if (block.splitsGangs()) {
    // A correct kernel's barriers cannot depend on a race, but which threads exit can.
    plan_.isLockstep =
        !Divergence(plan_.regions, plan_.orders, GangGeometry::wholeBlock(true)).splitsGangs();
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

std::unique_ptr<Divergence> PlanRules::analyze(GangGeometry geometry) const {
  return std::make_unique<Divergence>(plan_.regions, plan_.orders, geometry, parks_);
}

bool PlanRules::allows(unsigned width) {
  if (width == warpWidth_) return true;
  if (hasWarpOperations_) return false;
  if (width < warpWidth_) return allowsPartOfAWarp();
  return plan_.isLockstep && threads_ && threads_ % width == 0 && width <= abi::kMaxWidth;
}

// The one rule for running fewer lanes together than the GPU does.
bool PlanRules::allowsPartOfAWarp() {
  if (asksForLockstep_) return false;
  if (!traffic_)
    traffic_ = findLaneTraffic(plan_.regions, plan_.orders, *analyze({warpWidth_, warpWidth_}));
  return traffic_ == LaneTraffic::None ||
         (traffic_ == LaneTraffic::IfArraysOverlap && !kernel_.variant.arraysMayOverlap);
}

bool PlanRules::partOfAWarpNeedsSeparateArrays() {
  return allowsPartOfAWarp() && traffic_ == LaneTraffic::IfArraysOverlap;
}

unsigned PlanRules::obey(unsigned width) {
  const unsigned widest = threads_ ? std::min(std::bit_ceil(threads_), abi::kMaxWidth) : kWarpSize;
  width = std::min(std::bit_floor(width), hasWarpOperations_ ? warpWidth_ : widest);
  if (asksForLockstep_) width = std::max(width, warpWidth_);
  split(/*parks=*/width < warpWidth_ && hasWarpOperations_);
  return plan_.isLockstep ? width : std::min(width, kWarpSize);
}

KernelPlan PlanRules::finish(std::unique_ptr<Divergence> divergence) {
  const GangGeometry geometry = divergence->geometry();
  // Suspending at some warp operations may split the gang at others, so iterate.
  while (!parks_ && set_union(parked_, divergence->operationsApart())) {
    split();
    divergence = analyze(geometry);
  }
  if (plan_.isLockstep) {
    for (unsigned slot = 0; slot < plan_.regions.slots.size(); ++slot) {
      if (!divergence->shapeOfSlot(slot).isUniform()) plan_.isBlockWideSlot.reset(slot);
    }
  }
  kernel_.needsSeparateArrays |=
      geometry.width < warpWidth_ && traffic_ == LaneTraffic::IfArraysOverlap;
  plan_.divergence = std::move(divergence);
  return std::move(plan_);
}

}  // namespace hostwarp::compiler
