// The earlier accesses to one page, in one of two forms for each line of 128 bytes.
//
// Warps mostly access neighbouring words, so a line starts as a short list of such runs, which
// costs the same for one lane as for 32. A line that needs more moves to cells, one for each word
// or byte.
#pragma once

#include <array>
#include <memory>
#include <utility>

#include "check/operation.h"

namespace hostwarp::check {

constexpr unsigned kPageShift = 12, kWordShift = 2, kLineShift = 7;
constexpr u32 kPageBytes = 1 << kPageShift, kWordBytes = 1 << kWordShift,
              kLineBytes = 1 << kLineShift;

// One access by lanes of a warp to words of a line.
struct ListedRun {
  static constexpr uint8_t kOneLane = 8;  // As a shift.

  u32 laneAt(u32 word) const { return (word + bias) >> shift; }
  Stamp stampAt(u32 word) const { return Stamp(stamp).plusLanes(laneAt(word)); }

  u64 stamp;  // The bits of lane 0's.
  u32 words;
  int16_t bias;
  uint8_t shift;
};

class AccessRecord {
 public:
  static constexpr u32 kLines = kPageBytes / kLineBytes, kMostRuns = 8;

  struct Lists {
    std::array<uint8_t, kLines> lengths{};
    // Most lists are short, so the later rows stay out of the cache.
    std::array<std::array<ListedRun, kLines>, kMostRuns> runs;
  };

  // Each cell stands for the bytes that have always been accessed together. It keeps the last plain
  // write, and two of the accesses since.
  enum Slot { kWrite, kFirst, kSecond, kSlots };
  struct Cells {
    unsigned shift;
    std::array<Stamp*, kSlots> slots;
  };

  // Until a part of the page is accessed, it has no lists, and one cell at most.
  bool hasLists() const { return lists_ != nullptr; }
  Lists* listsIfAny() const { return lists_.get(); }
  Lists& lists() {
    if (!lists_) [[unlikely]]
      makeLists();
    return *lists_;
  }
  bool isInCells(u32 line) const { return linesInCells_ >> line & 1; }
  // The whole page's, no larger than 2 to that power. The range's lines move there.
  Cells cells(unsigned shift, u32 offset, u32 bytes);

  // For memory that one block has to itself: what came before its latest barrier no longer matters.
  void startPhase(Tick floor) {
    if (std::exchange(phase_, floor) != floor) linesInCells_ = 0;
  }

  // Leaves only that write, if any.
  void forget(u32 offset, u32 bytes, Stamp write);

  template <class Visit>
  void forEachAt(u32 offset, Visit visit) const {
    const u32 line = offset / kLineBytes, word = offset % kLineBytes / kWordBytes;
    if (lists_ && !isInCells(line)) {
      for (u32 index = 0; index < lists_->lengths[line]; ++index) {
        const ListedRun& run = lists_->runs[index][line];
        if (run.words >> word & 1) visit(run.stampAt(word));
      }
    } else if (stamps_) {
      for (const Stamp* slot : currentCells().slots) {
        if (slot[offset >> shift_].bits) visit(slot[offset >> shift_]);
      }
    }
  }

 private:
  Cells currentCells() const {
    const size_t count = kPageBytes >> shift_;
    return {shift_, {&stamps_[0], &stamps_[count], &stamps_[2 * count]}};
  }
  void makeLists();
  void listInAllLines(Stamp access);
  void refine(unsigned shift);
  void moveToCells(u32 line);

  std::unique_ptr<Lists> lists_;
  std::unique_ptr<Stamp[]> stamps_;
  Tick phase_ = 0;
  u32 linesInCells_ = 0;
  uint8_t shift_ = kPageShift;
};

// The largest power of two that divides both, as a shift, for a part of a page.
inline unsigned grainOf(u32 offset, u32 bytes) {
  const unsigned shift = std::countr_zero(offset | bytes);
  return shift >= kPageShift ? kPageShift : std::min(shift, kWordShift);
}

}  // namespace hostwarp::check
