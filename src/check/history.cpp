#include "check/history.h"

#include <algorithm>
#include <utility>

namespace hostwarp::check {

History::History(const CheckedOperation& operation, Clock before)
    : operation_(operation),
      before_(std::move(before)),
      warps_((operation.block.volume() + kWarpSize - 1) / kWarpSize) {}

void History::startBlock(const abi::Dim3& index) {
  keys_ = operation_.keysOf(index);
  floor_ = nextFloor_ = tick_ = Lease::take(operation_, keys_);
  hasPassedBarrier_ = hasFenced_ = false;
  if (!finishedReads_.isEmpty()) finishedReads_ = {};
  if (std::exchange(usesClocks_, false)) {
    known_ = {};
    fences_ = {};
    for (Warp& warp : warps_) warp = {};
  }
  u32 threads = operation_.block.volume();
  for (Warp& warp : warps_) warp.live = firstLanes(std::exchange(threads, threads - kWarpSize));
}

void History::advance() {
  if (++tick_ % Lease::kTicks == 0) tick_ = Lease::take(operation_, keys_);
}

bool History::findIfAfter(const CheckedOperation& other) const {
  if (&other == operation_.overlapped) return false;
  const bool isOrdered =
      !operation_.key || !other.key ||
      (other.key == operation_.key ? other.number <= operation_.number : other.isKnownIn(before_));
  if (isOrdered) lastFoundBefore_ = &other;
  return isOrdered;
}

Relation History::relationByLease(Stamp earlier, u32 warp) const {
  const auto [other, keys] = Lease::of(earlier.tick());
  if (other == &operation_)
    return keys == keys_ ? relationInBlock(earlier, warp) : Relation::SameOperation;
  if (other == operation_.overlapped &&
      (warps_[warp].known.at(other->endKey()) || known_.at(other->endKey())))
    return Relation::Past;
  if (!isAfter(*other)) return Relation::OtherOperation;
  lastFoundPast_ = earlier.tick();
  return Relation::Past;
}

bool History::knows(u32 thread, u64 key, u64 value) const {
  const Warp& warp = warps_[thread / kWarpSize];
  return value <= known_.at(key) || value <= warp.known.at(key) ||
         (warp.threads && value <= (*warp.threads)[thread % kWarpSize].known.at(key));
}

void History::awaitOverlapped(u32 warp, u32 lanes) {
  if (!operation_.overlapped) return;
  Clock end;
  end.raise(operation_.overlapped->endKey(), 1);
  acquire(warp, lanes, end);
}

bool History::isKnownTo(Stamp earlier, u32 thread) const {
  const Tick tick = earlier.tick();
  const auto [operation, keys] = Lease::of(tick);
  const auto isIn = [&, operation = operation, keys = keys](const Clock& clock) {
    return !clock.isEmpty() &&
           (tick < clock.at(keys + CheckedOperation::kBlockKey) ||
            tick < clock.at(keys + CheckedOperation::kFirstWarpKey + earlier.warp()) ||
            tick < clock.at(keys + earlier.thread()) ||
            (operation == operation_.overlapped
                 ? clock.at(operation->endKey()) != 0
                 : operation != &operation_ && operation->isKnownIn(clock)));
  };
  if (!earlier.has(Stamp::kWrites) && tick < finishedReads_.at(keys)) return true;
  const Warp& warp = warps_[thread / kWarpSize];
  if (warp.threads) {
    const Thread& own = (*warp.threads)[thread % kWarpSize];
    const bool isInWarp = keys == keys_ && earlier.warp() == thread / kWarpSize;
    if (isInWarp && tick < own.laneFloors[earlier.thread() % kWarpSize]) return true;
    if (isIn(own.known)) return true;
  }
  return isIn(warp.known) || isIn(known_) || (operation != &operation_ && isIn(before_));
}

std::array<History::Thread, kWarpSize>& History::threadsOf(u32 warp) {
  usesClocks_ = true;
  auto& threads = warps_[warp].threads;
  if (!threads) threads = std::make_unique<std::array<Thread, kWarpSize>>();
  return *threads;
}

Clock History::knownToBlock() const {
  Clock clock = known_;
  clock.join(before_);
  clock.raise(keys_ + CheckedOperation::kBlockKey, floor_);
  return clock;
}

Clock History::knownToWarp(u32 warp) const {
  const Warp& own = warps_[warp];
  Clock clock = knownToBlock();
  clock.join(own.known);
  if (own.floor > floor_) clock.raise(keys_ + CheckedOperation::kFirstWarpKey + warp, own.floor);
  return clock;
}

void History::addKnownToThread(Clock& clock, u32 thread) const {
  const Warp& warp = warps_[thread / kWarpSize];
  if (!warp.threads) return;
  const Thread& own = (*warp.threads)[thread % kWarpSize];
  clock.join(own.known);
  const Tick covered = std::max(floor_, warp.floor);
  for (u32 lane = 0; warp.latestLaneFloor > covered && lane < kWarpSize; ++lane) {
    if (own.laneFloors[lane] > covered) {
      clock.raise(keys_ + thread - thread % kWarpSize + lane, own.laneFloors[lane]);
    }
  }
}

void History::poolKnowledge(Warp& warp) {
  if (!std::exchange(warp.lanesKnowMore, false)) return;
  for (Thread& thread : *warp.threads) warp.known.join(std::exchange(thread.known, {}));
}

Clock History::finishedReads() const {
  Clock reads = finishedReads_;
  if (hasPassedBarrier_) reads.raise(keys_, floor_);
  return reads;
}

void History::meetInWarp(u32 warp, u32 lanes) {
  warps_[warp].readFloor = raiseFloor();
  if (isWholeWarp(warp, lanes)) poolKnowledge(warps_[warp]);
}

void History::syncBlock() {
  hasPassedBarrier_ = true;
  floor_ = raiseFloor();
  if (!usesClocks_) return;
  for (Warp& warp : warps_) {
    poolKnowledge(warp);
    if (!warp.known.isEmpty()) known_.join(std::exchange(warp.known, {}));
  }
  for (const Scope scope : {kBlock, kDevice}) {
    if (std::exchange(fences_.isPending[scope], false)) fences_.clocks[scope] = knownToBlock();
  }
}

void History::syncWarp(u32 warp, u32 lanes) {
  Warp& own = warps_[warp];
  const Tick floor = raiseFloor();
  if (isWholeWarp(warp, lanes)) {
    own.floor = floor;
    poolKnowledge(own);
    for (const Scope scope : {kBlock, kDevice}) {
      if (std::exchange(own.fences.isPending[scope], false)) {
        own.fences.clocks[scope] = knownToWarp(warp);
      }
    }
    return;
  }
  std::array<Thread, kWarpSize>& threads = threadsOf(warp);
  Thread all;
  forEachLane(lanes, [&](u32 lane) {
    all.known.join(threads[lane].known);
    std::ranges::transform(all.laneFloors, threads[lane].laneFloors, all.laneFloors.begin(),
                           [](Tick one, Tick other) { return std::max(one, other); });
    all.laneFloors[lane] = floor;
  });
  forEachLane(lanes, [&](u32 lane) {
    threads[lane].known = all.known;
    threads[lane].laneFloors = all.laneFloors;
  });
  own.latestLaneFloor = floor;
}

Clock History::release(u32 warp, u32 lanes) {
  const Tick floor = raiseFloor();
  const bool isWhole = isWholeWarp(warp, lanes);
  Clock clock = knownToWarp(warp);
  if (isWhole) clock.raise(keys_ + CheckedOperation::kFirstWarpKey + warp, floor);
  forEachLane(lanes, [&](u32 lane) {
    addKnownToThread(clock, warp * kWarpSize + lane);
    if (!isWhole) clock.raise(keys_ + warp * kWarpSize + lane, floor);
  });
  return clock;
}

void History::acquire(u32 warp, u32 lanes, const Clock& clock) {
  if (clock.isEmpty()) return;
  usesClocks_ = true;
  if (isWholeWarp(warp, lanes)) return warps_[warp].known.join(clock);
  std::array<Thread, kWarpSize>& threads = threadsOf(warp);
  warps_[warp].lanesKnowMore = true;
  Clock old, joined = clock;  // Reused from lane to lane, since most have the same clock.
  forEachLane(lanes, [&](u32 lane) {
    Clock& known = threads[lane].known;
    if (!known.isSameAs(old)) {
      joined = old = known;
      joined.join(clock);
    }
    known = joined;
  });
}

void History::fence(u32 warp, u32 lanes, Scope scope) {
  hasFenced_ = fences_.isPending[scope] = warps_[warp].fences.isPending[scope] = true;
  const Tick floor = raiseFloor();
  const Clock common = knownToWarp(warp);
  std::array<Thread, kWarpSize>& threads = threadsOf(warp);
  forEachLane(lanes, [&](u32 lane) {
    Fence& fence = threads[lane].fences[scope] = {common, floor};
    addKnownToThread(fence.common, warp * kWarpSize + lane);
  });
}

void History::addFenced(Clock& clock, u32 thread, Scope scope) const {
  const Warp& warp = warps_[thread / kWarpSize];
  clock.join(fences_.clocks[scope]);
  clock.join(warp.fences.clocks[scope]);
  if (!warp.threads) return;
  const Fence& fence = (*warp.threads)[thread % kWarpSize].fences[scope];
  clock.join(fence.common);
  clock.raise(keys_ + thread, fence.own);
}

}  // namespace hostwarp::check
