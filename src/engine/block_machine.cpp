#include "engine/block_machine.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "engine/fault_guard.h"

namespace hostwarp::engine {
namespace {

using abi::kWarpSize;
using abi::Suspension;
using abi::u32;
using abi::Wait;

constexpr u32 lowBits(u32 count) { return count >= 32 ? ~0U : (1U << count) - 1; }

template <class Visit>
void forEachBit(u32 bits, Visit visit) {
  for (; bits; bits &= bits - 1) visit(static_cast<u32>(std::countr_zero(bits)));
}

template <class Test>
u32 lanesWhere(u32 lanes, Test test) {
  u32 found = 0;
  forEachBit(lanes, [&](u32 lane) { found |= u32{test(lane)} << lane; });
  return found;
}

}  // namespace

u32 BlockMachine::Warp::lanesWaitingFor(Wait wait) const {
  u32 lanes = 0;
  for (const Suspension& group : std::span(groups.data(), groupCount)) {
    if (group.wait == wait) lanes |= group.lanes;
  }
  return lanes;
}

void BlockMachine::Warp::release(u32 lanes) {
  for (Suspension& group : std::span(groups.data(), groupCount)) {
    const u32 released = group.lanes & lanes;
    if (released == group.lanes) {
      group.wait = Wait::Nothing;
    } else if (released) {
      group.lanes &= ~released;
      groups[groupCount++] = {group.point, released, Wait::Nothing};
    }
  }
}

// Takes the first ready group, merged with all other ready groups at the same resume point.
Suspension BlockMachine::Warp::takeReadyGroup() {
  Suspension taken{};
  u32 kept = 0;
  for (const Suspension& group : std::span(groups.data(), groupCount)) {
    if (group.wait == Wait::Nothing && (!taken.lanes || group.point == taken.point)) {
      taken.point = group.point;
      taken.lanes |= group.lanes;
    } else {
      groups[kept++] = group;
    }
  }
  groupCount = kept;
  return taken;
}

void BlockMachine::start(abi::Block& block) {
  block_ = &block;
  const auto threads = static_cast<u32>(block.launch->block.volume());
  warps_.resize((threads + kWarpSize - 1) / kWarpSize);
  liveWarps_ = lowBits(warps_.size());
  steppingWarps_ = 0;
  barriers_ = {};
  for (u32 index = 0; index < warps_.size(); ++index) {
    Warp& warp = warps_[index];
    warp.live = lowBits(threads - index * kWarpSize);
    warp.clusterArrivals = warp.gatheringBarriers = 0;
    warp.arrivals = warp.waiters = {};
    warp.groups[0] = {0, warp.live, Wait::Nothing};
    warp.groupCount = 1;
  }
}

bool BlockMachine::runReadyLanes() {
  bool ranAny = false;
  for (bool ran = true; ran; ranAny |= ran) {
    ran = false;
    for (u32 left = liveWarps_; left;) {
      const u32 index = takeWarp(left);
      const Suspension group = takeReadyGroup(index);
      if (!group.lanes) continue;
      step(index, group);
      ran = true;
    }
  }
  return ranAny;
}

// A group that waits for a change wakes as a whole when its first lane's word changes. Lanes that
// watch other words are woken by the next beginTurn().
Suspension BlockMachine::takeReadyGroup(u32 index) {
  Warp& warp = warps_[index];
  const auto& [addresses, bits, seen] = warp.mailbox.operands;
  for (Suspension& group : std::span(warp.groups.data(), warp.groupCount)) {
    if (group.wait != Wait::Change) continue;
    const int lane = std::countr_zero(group.lanes);
    u32 word = 0;
    std::memcpy(&word, block_->shared + static_cast<int>(addresses[lane]), sizeof word);
    if (!((word ^ seen[lane]) & bits[lane])) continue;
    group.wait = Wait::Nothing;
    ++progress_;
    hasWorked_ = true;
  }
  return warp.takeReadyGroup();
}

u32 BlockMachine::takeWarp(u32& warps) {
  const u32 index = chance_ ? chance_->pickBit(warps) : std::countr_zero(warps);
  warps &= ~(1U << index);
  return index;
}

bool BlockMachine::runAnotherWarp() {
  for (u32 left = liveWarps_ & ~steppingWarps_; left;) {
    const u32 index = takeWarp(left);
    const Suspension group = takeReadyGroup(index);
    if (!group.lanes) continue;
    const abi::Block interrupted = *block_;
    step(index, group);
    *block_ = interrupted;
    return true;
  }
  return false;
}

bool BlockMachine::beginTurn() {
  u32 any = 0;
  for (Warp& warp : warps_) {
    const u32 lanes = warp.lanesWaitingFor(Wait::Turn) | warp.lanesWaitingFor(Wait::Change);
    warp.release(lanes);
    any |= lanes;
  }
  return any != 0;
}

void BlockMachine::step(u32 index, const Suspension& group) {
  Warp& warp = warps_[index];
  block_->mailbox = &warp.mailbox;
  block_->liveLanes = warp.live;
  block_->suspensionCount = 0;
  steppingWarps_ |= 1U << index;
  code_->step(block_, index, group.point, group.lanes);
  steppingWarps_ &= ~(1U << index);

  u32 exited = group.lanes;
  for (const Suspension& next : std::span(block_->suspensions, block_->suspensionCount)) {
    exited &= ~next.lanes;
    progress_ += next.point != group.point;
    hasWorked_ |=
        next.wait == Wait::Change && (next.point != group.point || next.lanes != group.lanes);
    suspend(warp, next);
  }
  progress_ += exited != 0;
  hasWorked_ |= exited != 0;
  warp.live &= ~exited;

  if (std::ranges::any_of(std::span(warp.groups.data(), warp.groupCount),
                          [](const Suspension& other) { return other.wait >= Wait::Shuffle; })) {
    for (const Wait operation : {Wait::Shuffle, Wait::Ballot, Wait::SyncWarp}) {
      completeWarpOperations(warp, operation);
    }
  }
  countWholeWarpArrivals(index);
  if (!warp.live) {
    liveWarps_ &= ~(1U << index);
    for (u32 id = 0; id < abi::kBarrierCount; ++id) releaseIfComplete(id);
  }
}

void BlockMachine::suspend(Warp& warp, Suspension group) {
  switch (group.wait) {
    case Wait::Turn:
      hasWorked_ |= !warp.mailbox.operands[0][std::countr_zero(group.lanes)];
      break;
    case Wait::BlockBarrier:
    case Wait::Barrier:
      arrive(warp, group);
      break;
    case Wait::BarrierArrive:
      arrive(warp, group);
      group.wait = Wait::Nothing;
      break;
    case Wait::ClusterArrive:
      warp.clusterArrivals |= group.lanes;
      group.wait = Wait::Nothing;
      break;
    case Wait::ClusterWait:
      if (!(group.lanes & warp.clusterArrivals)) group.wait = Wait::Nothing;
      break;
    default:
      break;
  }
  warp.groups[warp.groupCount++] = group;
}

void BlockMachine::arrive(Warp& warp, const Suspension& group) {
  const auto& [ids, threadCounts, votes] = warp.mailbox.operands;
  const bool hasOperands = group.wait != Wait::BlockBarrier;
  const int leader = std::countr_zero(group.lanes);
  const u32 id = hasOperands ? ids[leader] : 0;
  const u32 threads = hasOperands ? threadCounts[leader] : 0;
  if (id >= abi::kBarrierCount || threads % kWarpSize) raiseFault(abi::Fault::IllegalInstruction);

  Barrier& barrier = barriers_[id];
  barrier.threads = threads;
  if (group.wait == Wait::Barrier) {
    barrier.counts = true;
    barrier.votes += std::popcount(lanesWhere(group.lanes, [&](u32 l) { return votes[l] != 0; }));
  }
  if (group.wait != Wait::BarrierArrive) warp.waiters[id] |= group.lanes;
  warp.arrivals[id] |= group.lanes;
  warp.gatheringBarriers |= 1U << id;
}

// As on the GPU, barriers count warps: a warp arrives when all its live lanes have.
void BlockMachine::countWholeWarpArrivals(u32 index) {
  Warp& warp = warps_[index];
  forEachBit(warp.gatheringBarriers, [&](u32 id) {
    if (warp.live & ~warp.arrivals[id]) return;
    warp.arrivals[id] = 0;
    warp.gatheringBarriers &= ~(1U << id);
    barriers_[id].warps |= 1U << index;
    ++barriers_[id].arrived;
    releaseIfComplete(id);
  });
}

void BlockMachine::releaseIfComplete(u32 id) {
  Barrier& barrier = barriers_[id];
  if (!barrier.arrived) return;
  const bool isForWholeBlock = !barrier.threads || barrier.threads == warps_.size() * kWarpSize;
  const bool isComplete = isForWholeBlock ? !(liveWarps_ & ~barrier.warps)
                                          : barrier.arrived * kWarpSize >= barrier.threads;
  if (!isComplete) return;
  forEachBit(barrier.warps, [&](u32 index) {
    Warp& warp = warps_[index];
    if (barrier.counts) {
      forEachBit(warp.waiters[id], [&](u32 lane) { warp.mailbox.result[lane] = barrier.votes; });
    }
    warp.release(warp.waiters[id]);
    warp.waiters[id] = 0;
  });
  barrier = {};
}

// Lanes pair up by operation and member mask, whichever instruction they are at.
void BlockMachine::completeWarpOperations(Warp& warp, Wait operation) {
  const auto& [members, values, sources] = warp.mailbox.operands;
  for (u32 waiting = warp.lanesWaitingFor(operation); waiting;) {
    const u32 named = members[std::countr_zero(waiting)];
    const u32 party = lanesWhere(waiting, [&](u32 lane) { return members[lane] == named; });
    waiting &= ~party;
    if (named & warp.live & ~party) continue;
    const u32 ballot = lanesWhere(party & named, [&](u32 lane) { return values[lane] != 0; });
    forEachBit(party, [&](u32 lane) {
      const u32 source = sources[lane] % kWarpSize;
      const u32 shuffled = party >> source & 1 ? values[source] : 0;
      warp.mailbox.result[lane] = operation == Wait::Shuffle ? shuffled : ballot;
    });
    warp.release(party);
  }
}

bool BlockMachine::hasArrivedAtClusterBarrier() const {
  return std::ranges::none_of(warps_,
                              [](const Warp& warp) { return warp.live & ~warp.clusterArrivals; });
}

void BlockMachine::releaseClusterBarrier() {
  for (Warp& warp : warps_) {
    warp.clusterArrivals = 0;
    warp.release(warp.lanesWaitingFor(Wait::ClusterWait));
  }
}

}  // namespace hostwarp::engine
