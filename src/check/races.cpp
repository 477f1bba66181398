#include "check/races.h"

#include <algorithm>

#include "check/run_lists.h"
#include "cpu/vector_units.h"

namespace hostwarp::check {
namespace {

using Slot = AccessRecord::Slot;
using enum AccessRecord::Slot;

// Checks a run against a page's cells, and records it there. Neighbouring cells mostly hold stamps
// that differ only in the lane, so this checks one cell and applies the result to all the following
// cells that match it.
class Recorder {
 public:
  [[gnu::always_inline]] Recorder(Page& page, const AccessRun& run, const History& history,
                                  bool isPrivate)
      : page_(page),
        run_(run),
        history_(history),
        isPrivate_(isPrivate),
        warp_(run.first.warp()),
        cells_(page.accesses.cells(std::min(grainOf(run.offset, run.bytes), run.laneShift),
                                   run.offset, run.bytes)),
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
        if (isOrdered(relation) ? run_.isReadOnly && isOwnWrite(earlier, relation)
                                : clash(earlier, stamp, relation)) [[unlikely]] {
          conflicts.push_back({run_.offset + (cell << cells_.shift), earlier, stamp, relation});
        }
      }
      keep(cell, end, relations);
      cell = end;
    }
  }

 private:
  Stamp stampOf(u32 cell) const { return run_.first.plusLanes(cell >> cellsPerLaneShift_); }

  // The first cell in [cell, end) for which `bitsOf` is not 0, or else `end`.
  template <class BitsOf>
  [[gnu::always_inline]] static u32 firstWith(u32 cell, u32 end, BitsOf bitsOf) {
    if (cell == end) return end;
    // If the last cell gives 0, probably all do. A loop with no early exit confirms that quickly.
    if (!bitsOf(end - 1)) {
      u64 any = 0;
      for (u32 other = cell; other < end; ++other) any |= bitsOf(other);
      if (!any) return end;
    }
    while (!bitsOf(cell)) ++cell;
    return cell;
  }

  // How the access in a cell's slot relates to the run. Lowers `end` to the first cell for which
  // the answer may differ.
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
    // The new access can replace an old one if all that would conflict with the old conflicts with
    // it.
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

  // Whether the two kept accesses are from different warps (in private memory) or blocks. Every
  // thread is then unordered with at least one of them, unless it acquires.
  bool areFarApart(u32 cell) const {
    const Stamp first = cells_.slots[kFirst][cell], second = cells_.slots[kSecond][cell];
    if (isPrivate_) return first.warp() != second.warp();
    const Lease &one = Lease::of(first.tick()), &other = Lease::of(second.tick());
    return one.operation == &history_.operation() && other.operation == one.operation &&
           one.blockKeys != other.blockKeys && !run_.first.has(Stamp::kBlockScope);
  }

  // Whether the new access should replace the one in kSecond. The two kept accesses should differ
  // in flags, or else be from threads as far apart as possible. A barrier or end of launch that
  // orders both then also orders the accesses that were dropped.
  bool addsMoreThanSecond(u32 cell, const std::array<Relation, kSlots>& relations) const {
    const Stamp first = cells_.slots[kFirst][cell], second = cells_.slots[kSecond][cell];
    const u64 flags = run_.first.flags();
    if (isOrdered(relations[kSecond])) return true;
    if (flags != second.flags()) return first.flags() == second.flags();
    if (flags != first.flags()) return false;
    // Only if both have the same relation to the new access can they be closer to each other.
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
  const AccessRun& run_;
  const History& history_;
  const bool isPrivate_;
  const u32 warp_;
  AccessRecord::Cells cells_;  // Offset so that index 0 is the run's first cell.
  const u32 count_;
  const unsigned cellsPerLaneShift_;
};

void recordInCells(Page& page, const AccessRun& run, const History& history, bool isPrivate,
                   std::vector<Conflict>& conflicts) {
  cpu::withWideVectors<256>([&] { Recorder(page, run, history, isPrivate).record(conflicts); });
}

void recordByLine(Page& page, const AccessRun& run, const History& history, bool isPrivate,
                  std::vector<Conflict>& conflicts) {
  constexpr int kWordsInLine = kLineBytes / kWordBytes;
  AccessRecord::Lists& lists = page.accesses.lists();
  const bool isOneLane = run.laneShift == AccessRun::kOneThread;
  const uint8_t shift = isOneLane ? ListedRun::kOneLane : run.laneShift - kWordShift;
  const int count = run.bytes / kWordBytes;
  u32 line = run.offset / kLineBytes;
  // Where the run starts, in words from the start of each line.
  for (int start = run.offset % kLineBytes / kWordBytes; start + count > 0;
       start -= kWordsInLine, ++line) {
    u32 words = firstLanes(start + count) & ~firstLanes(std::max(start, 0));
    if (run.gaps) words &= ~(start >= 0 ? run.gaps << start : run.gaps >> -start);
    const auto bias = static_cast<int16_t>((run.first.lane() << shift) - (isOneLane ? 0 : start));
    const ListedRun added{run.first.bits & ~Stamp::kLaneBits, words, bias, shift};
    if (!words || (!page.accesses.isInCells(line) &&
                   addToList(lists, line, added, history, isPrivate, run.isReadOnly)))
      continue;
    forEachStretch(words, [&](u32 word, u32 length) {
      const AccessRun part{line * kLineBytes + word * kWordBytes,
                           length * kWordBytes,
                           run.laneShift,
                           added.stampAt(word),
                           0,
                           run.isReadOnly};
      recordInCells(page, part, history, isPrivate, conflicts);
    });
  }
}

void compareWithInputs(const InputMarks& marks, const AccessRun& run, const History& history,
                       std::vector<Conflict>& conflicts) {
  Stamp judged;
  for (u32 byte = 0; byte < run.bytes; ++byte) {
    const u32 lane = byte >> run.laneShift;
    const Stamp read = marks.readAt(run.offset + byte), write = run.first.plusLanes(lane);
    if (!read.bits || (run.gaps >> lane & 1) || std::exchange(judged, read).bits == read.bits)
      continue;
    if (history.relationOf(read, write.warp(), false) == Relation::OtherOperation &&
        !history.isKnownTo(read, write.thread()))
      conflicts.push_back({run.offset + byte, read, write, Relation::OtherOperation, false});
  }
}

}  // namespace

void recordRun(Page& page, const AccessRun& run, const History& history, bool isPrivate,
               std::vector<Conflict>& conflicts) {
  page.saturation.forgetUnless(history.tagFor(run.first, isPrivate));
  if (isPrivate) {
    page.accesses.startPhase(history.blockFloor());
  } else if (run.first.has(Stamp::kWrites)) {
    page.noteWriter(history);
    if (const InputMarks* marks = page.inputs(); marks && !history.isAfter(*marks->latestReader()))
      compareWithInputs(*marks, run, history, conflicts);
  }
  const bool isInWords = (run.offset | run.bytes) % kWordBytes == 0 && run.laneShift >= kWordShift;
  if (isInWords && (run.bytes < Page::kBytes || page.accesses.hasLists())) {
    recordByLine(page, run, history, isPrivate, conflicts);
  } else {
    recordInCells(page, run, history, isPrivate, conflicts);
  }
}

}  // namespace hostwarp::check
