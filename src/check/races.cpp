#include "check/races.h"

#include <algorithm>

namespace hostwarp::check {
namespace {

enum Slot { kWrite, kFirst, kSecond, kSlots };

bool isOrdered(Relation relation) { return relation <= Relation::Ordered; }

// For two accesses that are not ordered.
bool clash(Stamp one, Stamp other, Relation relation) {
  const Stamp either(one.bits | other.bits), both(one.bits & other.bits);
  if (!either.has(Stamp::kWrites)) return false;
  return !both.has(Stamp::kStrong) ||
         (either.has(Stamp::kBlockScope) && relation > Relation::SameBlock);
}

// The lanes of a warp mostly find what the lanes of one other warp left. So this judges one cell,
// and then treats all that follow and are like it in one sweep.
class Recorder {
 public:
  [[gnu::always_inline]] Recorder(Page& page, const Run& run, const History& history,
                                  bool isPrivate)
      : page_(page),
        run_(run),
        history_(history),
        isPrivate_(isPrivate),
        warp_(run.first.warp()),
        cells_(page.cells(std::min(grainOf(run.offset, run.bytes), run.laneShift))),
        count_(run.bytes >> cells_.shift),
        cellsPerLaneShift_(run.laneShift - cells_.shift) {
    for (Stamp*& slot : cells_.slots) slot += run.offset >> cells_.shift;
  }

  [[gnu::always_inline]] void record(std::vector<Conflict>& conflicts) {
    for (u32 cell = 0; cell < count_;) {
      const Stamp stamp = stampOf(cell);
      std::array<Relation, kSlots> relations;
      u32 end = count_;
      for (const Slot slot : {kWrite, kFirst, kSecond}) {
        const Stamp earlier = cells_.slots[slot][cell];
        const Relation relation = relations[slot] = judge(slot, cell, end);
        if (!isOrdered(relation) && clash(earlier, stamp, relation)) [[unlikely]] {
          conflicts.push_back({run_.offset + (cell << cells_.shift), earlier, stamp, relation});
        }
      }
      keep(cell, end, relations);
      cell = end;
    }
  }

 private:
  Stamp stampOf(u32 cell) const { return run_.first.plusLanes(cell >> cellsPerLaneShift_); }

  // The first cell for which `bitsOf` is not 0.
  template <class BitsOf>
  [[gnu::always_inline]] static u32 firstWith(u32 cell, u32 end, BitsOf bitsOf) {
    if (cell == end) return end;
    // Cells are more often alike at both ends if they are so throughout.
    if (!bitsOf(end - 1)) {
      u64 any = 0;
      for (u32 other = cell; other < end; ++other) any |= bitsOf(other);
      if (!any) return end;
    }
    while (!bitsOf(cell)) ++cell;
    return cell;
  }

  // Lowers `end` to the first cell for which the answer may differ.
  [[gnu::always_inline]] Relation judge(Slot slot, u32 cell, u32& end) const {
    const Stamp* stamps = cells_.slots[slot];
    const Stamp earlier = stamps[cell];
    const Relation relation = history_.relationOf(earlier, warp_, isPrivate_);
    const auto otherLane = [&](u32 at) {
      return (stamps[at].bits ^ stampOf(at).bits) & Stamp::kLaneBits;
    };
    const bool isOwn = relation == Relation::SameWarp && !otherLane(cell);
    if (!isOrdered(relation) && !isOwn && history_.leavesOpen(relation, warp_)) {
      end = cell + 1;
      return history_.isKnownTo(earlier, stampOf(cell).thread()) ? Relation::Ordered : relation;
    }
    end = firstWith(cell + 1, end,
                    [&](u32 at) { return (stamps[at].bits ^ earlier.bits) & ~Stamp::kLaneBits; });
    if (relation != Relation::SameWarp) return relation;
    end = isOwn ? firstWith(cell + 1, end, otherLane)
                : firstWith(cell + 1, end, [&](u32 at) { return u64{!otherLane(at)}; });
    return isOwn ? Relation::Ordered : relation;
  }

  [[gnu::always_inline]] void keep(u32 cell, u32 end,
                                   const std::array<Relation, kSlots>& relations) {
    const auto put = [&](Slot slot) {
      Stamp* stamps = cells_.slots[slot];
      const Stamp first = run_.first;
      const unsigned shift = cellsPerLaneShift_;
      for (u32 at = cell; at < end; ++at) stamps[at] = first.plusLanes(at >> shift);
    };
    const auto clear = [&](Slot slot) {
      Stamp* stamps = cells_.slots[slot];
      if (stamps[cell].bits) std::fill(stamps + cell, stamps + end, Stamp());
    };
    const u64 flags = run_.first.flags();
    if (flags == Stamp::kWrites) {
      put(kWrite);
      clear(kFirst);
      clear(kSecond);
      return;
    }
    // Whatever would clash with an access that this one stands for, clashes with this one too.
    const auto isAlike = [&](Slot slot) { return cells_.slots[slot][cell].flags() == flags; };
    const auto standsFor = [&](Slot slot) {
      return relations[slot] == Relation::Past || (isOrdered(relations[slot]) && isAlike(slot));
    };
    if (standsFor(kFirst)) {
      put(kFirst);
      if (standsFor(kSecond)) clear(kSecond);
    } else if (standsFor(kSecond) || addsMoreThanSecond(cell, relations)) {
      put(kSecond);
    } else if (relations[kWrite] == Relation::Past && isAlike(kFirst) && isAlike(kSecond) &&
               areFarApart(cell)) {
      const u32 offset = run_.offset + (cell << cells_.shift), bytes = (end - cell) << cells_.shift;
      if (page_.isDefined(offset, bytes))
        page_.saturation.add(history_.tagFor(run_.first, isPrivate_), offset, bytes);
    }
  }

  // Whether every thread is unordered with one of the two that are kept, unless it acquires.
  bool areFarApart(u32 cell) const {
    const Stamp first = cells_.slots[kFirst][cell], second = cells_.slots[kSecond][cell];
    if (isPrivate_) return first.warp() != second.warp();
    const Lease &one = Lease::of(first.tick()), &other = Lease::of(second.tick());
    return one.operation == &history_.operation() && other.operation == one.operation &&
           one.blockKeys != other.blockKeys && !run_.first.has(Stamp::kBlockScope);
  }

  // The two that are kept should differ in kind, or else be as far apart as can be: then whoever is
  // ordered after both by a barrier, or by the end of a launch, is ordered after those between.
  bool addsMoreThanSecond(u32 cell, const std::array<Relation, kSlots>& relations) const {
    const Stamp first = cells_.slots[kFirst][cell], second = cells_.slots[kSecond][cell];
    const u64 flags = run_.first.flags();
    if (isOrdered(relations[kSecond])) return true;
    if (flags != second.flags()) return first.flags() == second.flags();
    if (flags != first.flags()) return false;
    // If they are as far from this one as each other, they may be close together.
    if (relations[kFirst] != relations[kSecond]) return false;
    switch (relations[kFirst]) {
      case Relation::SameWarp:
        return true;
      case Relation::SameBlock:
        return first.warp() == second.warp();
      case Relation::SameOperation:
        return Lease::of(first.tick()).blockKeys == Lease::of(second.tick()).blockKeys;
      default:
        return Lease::of(first.tick()).operation == Lease::of(second.tick()).operation;
    }
  }

  Page& page_;
  const Run& run_;
  const History& history_;
  const bool isPrivate_;
  const u32 warp_;
  Page::Cells cells_;  // From the run's start.
  const u32 count_;
  const unsigned cellsPerLaneShift_;
};

void recordPlainly(Page& page, const Run& run, const History& history, bool isPrivate,
                   std::vector<Conflict>& conflicts) {
  Recorder(page, run, history, isPrivate).record(conflicts);
}

[[gnu::target("avx2,bmi2")]] void recordWithAvx2(Page& page, const Run& run, const History& history,
                                                 bool isPrivate, std::vector<Conflict>& conflicts) {
  Recorder(page, run, history, isPrivate).record(conflicts);
}

}  // namespace

void recordRun(Page& page, const Run& run, const History& history, bool isPrivate,
               std::vector<Conflict>& conflicts) {
  page.saturation.forgetUnless(history.tagFor(run.first, isPrivate));
  const bool hasAvx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  (hasAvx2 ? recordWithAvx2 : recordPlainly)(page, run, history, isPrivate, conflicts);
}

}  // namespace hostwarp::check
