// Which accesses each thread of one block is ordered after (happens-before).
//
// Barriers are very common, so each only raises a floor: the tick before which all accesses of the
// block, or of a warp, are ordered. All other synchronisation uses vector clocks, whose entries are
// floors too.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "check/operation.h"

namespace hostwarp::check {

// How an earlier access relates to all lanes of a warp. Past and Ordered are both ordered; Past
// ones are from an earlier operation, or in private memory from before the last barrier. The rest
// are unordered, from near to far.
enum class Relation { Past, Ordered, SameWarp, SameBlock, SameOperation, OtherOperation };

class History {
 public:
  // The operation runs after `before`.
  History(const CheckedOperation& operation, Clock before);

  void startBlock(const abi::Dim3& index);

  const CheckedOperation& operation() const { return operation_; }
  u64 blockKeys() const { return keys_; }

  Tick blockFloor() const { return floor_; }
  // The Saturation tag for this kind of access. It changes with each barrier for private memory,
  // and with each operation otherwise.
  u64 tagFor(Stamp access, bool isPrivate) const {
    return (isPrivate ? floor_ : operation_.firstKey) * 8 + access.flags() / Stamp::kWrites;
  }

  // The tick with which to stamp an access.
  Tick now() {
    if (tick_ < nextFloor_) [[unlikely]]
      advance();
    return tick_;
  }

  // ---- Questions ----

  // `isPrivate` says that no other block can use the memory while this block runs.
  Relation relationOf(Stamp earlier, u32 warp, bool isPrivate) const {
    const Tick tick = earlier.tick();
    if (tick < (isPrivate ? floor_ : 1)) return Relation::Past;
    const bool isOfThisBlock = isPrivate || (tick ^ tick_) < Lease::kTicks;
    if (isOfThisBlock) return relationInBlock(earlier, warp);
    return (tick ^ lastFoundPast_) < Lease::kTicks ? Relation::Past
                                                   : relationByLease(earlier, warp);
  }
  // Whether all of the block's threads are ordered after `other` from their start.
  bool isAfter(const CheckedOperation& other) const {
    return &other == lastFoundBefore_ || findIfAfter(other);
  }
  // Whether clocks may order some lanes in spite of `relation`, so that isKnownTo() must be asked.
  bool leavesOpen(Relation relation, u32 warp) const {
    const Warp& own = warps_[warp];
    return relation == Relation::OtherOperation || lanesDiffer(warp) || !own.known.isEmpty() ||
           !known_.isEmpty() || !finishedReads_.isEmpty();
  }
  bool lanesDiffer(u32 warp) const { return warps_[warp].threads != nullptr; }
  // Whether `thread` is ordered after an access that relationOf() found unordered.
  bool isKnownTo(Stamp earlier, u32 thread) const;
  // Whether the thread has acquired a clock that has at least `value` at `key`.
  bool knows(u32 thread, u64 key, u64 value) const;

  // ---- Synchronisation ----

  void syncBlock();
  void syncWarp(u32 warp, u32 lanes);
  // For a shuffle or a vote, which does not order the lanes' writes. But earlier loads have
  // completed, and what one lane has acquired now holds for all.
  void meetInWarp(u32 warp, u32 lanes);
  // griddepcontrol.wait: orders the lanes after the preceding kernel that this launch overlaps.
  void awaitOverlapped(u32 warp, u32 lanes);
  void exit(u32 warp, u32 lanes) { warps_[warp].live &= ~lanes; }
  u32 liveLanes(u32 warp) const { return warps_[warp].live; }
  u32 warpCount() const { return warps_.size(); }

  // Returns a clock of all that the lanes have done, or are ordered after.
  Clock release(u32 warp, u32 lanes);
  void acquire(u32 warp, u32 lanes, const Clock& clock);

  // Loads before a barrier have completed, so a flag that is set after the barrier needs no fence
  // to let other blocks overwrite what was read. In-place scans rely on this.
  Clock finishedReads() const;
  void learnOfFinishedReads(const Clock& reads) { finishedReads_.join(reads); }

  // A fence is a release that later atomic and volatile writes carry to their readers.
  enum Scope { kBlock, kDevice, kScopes };
  void fence(u32 warp, u32 lanes, Scope scope);
  bool hasFenced() const { return hasFenced_; }
  void addFenced(Clock& clock, u32 thread, Scope scope) const;

 private:
  struct Fence {
    Clock common;
    Tick own = 0;
  };

  struct Thread {
    Clock known;
    std::array<Tick, kWarpSize> laneFloors{};
    std::array<Fence, kScopes> fences;
  };

  // One thread's fence also counts for the threads that it then meets at a barrier.
  struct GroupFences {
    std::array<bool, kScopes> isPending{};
    std::array<Clock, kScopes> clocks;
  };

  struct Warp {
    u32 live = 0;
    Tick floor = 0, readFloor = 0;
    Tick latestLaneFloor = 0;
    Clock known;
    bool lanesKnowMore = false;
    GroupFences fences;
    std::unique_ptr<std::array<Thread, kWarpSize>> threads;  // Null until the lanes' states differ.
  };

  void advance();
  Tick raiseFloor() { return nextFloor_ = tick_ + 1; }
  Relation relationInBlock(Stamp earlier, u32 warp) const {
    const Tick tick = earlier.tick();
    if (tick < floor_) return Relation::Ordered;
    if (earlier.warp() != warp) return Relation::SameBlock;
    const Warp& own = warps_[warp];
    const bool isOrdered =
        tick < own.floor || (tick < own.readFloor && !earlier.has(Stamp::kWrites));
    return isOrdered ? Relation::Ordered : Relation::SameWarp;
  }
  Relation relationByLease(Stamp earlier, u32 warp) const;
  bool findIfAfter(const CheckedOperation& other) const;
  bool isWholeWarp(u32 warp, u32 lanes) const { return !(warps_[warp].live & ~lanes); }
  std::array<Thread, kWarpSize>& threadsOf(u32 warp);
  Clock knownToBlock() const;
  Clock knownToWarp(u32 warp) const;
  void addKnownToThread(Clock& clock, u32 thread) const;
  static void poolKnowledge(Warp& warp);

  const CheckedOperation& operation_;
  const Clock before_;
  mutable const CheckedOperation* lastFoundBefore_ = nullptr;
  mutable Tick lastFoundPast_ = 0;

  u64 keys_ = 0;
  Tick tick_ = 0, nextFloor_ = 0, floor_ = 0;
  Clock known_, finishedReads_;
  bool hasPassedBarrier_ = false;
  GroupFences fences_;
  bool hasFenced_ = false;
  std::vector<Warp> warps_;
  bool usesClocks_ = false;  // Otherwise only floors have changed since the block started.
};

}  // namespace hostwarp::check
