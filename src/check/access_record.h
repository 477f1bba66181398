// The earlier accesses to one page, in one of two forms for each line of 128 bytes.
//
// Warps mostly access neighbouring words, so a line starts as a short list of runs of words, where
// 32 lanes cost no more than one. On a possible conflict, a full list or a sub-word access, the
// line moves to cells, one for each word or byte.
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
  static constexpr uint8_t kOneLane = 8;  // A `shift` that maps all words to one lane.

  u32 laneAt(u32 word) const { return (word + bias) >> shift; }
  Stamp stampAt(u32 word) const { return Stamp(stamp).plusLanes(laneAt(word)); }

  u64 stamp;  // The bits of lane 0's Stamp.
  u32 words;
  int16_t bias;
  uint8_t shift;
};

class AccessRecord {
 public:
  static constexpr u32 kLines = kPageBytes / kLineBytes, kMostRuns = 8;

  struct Lists {
    std::array<uint8_t, kLines> lengths{};
    // Indexed [position][line]: most lists are short, so the later rows stay out of the cache.
    std::array<std::array<ListedRun, kLines>, kMostRuns> runs;
  };

  // A cell covers bytes that have always been accessed together. Its slots hold the last plain
  // write, and up to two later accesses.
  enum Slot { kWrite, kFirst, kSecond, kSlots };
  struct Cells {
    unsigned shift;
    std::array<Stamp*, kSlots> slots;
  };

  // A page that has only been accessed as a whole has no lists, and at most one cell.
  bool hasLists() const { return lists_ != nullptr; }
  Lists* listsIfAny() const { return lists_.get(); }
  Lists& lists() {
    if (!lists_) [[unlikely]]
      makeLists();
    return *lists_;
  }
  bool isInCells(u32 line) const { return linesInCells_ >> line & 1; }
  // Returns the page's cells, each at most 2^shift bytes, and moves the range's lines into them.
  Cells cells(unsigned shift, u32 offset, u32 bytes);

  // For memory private to one block: drops the cells, which predate the barrier at `floor`.
  void startPhase(Tick floor) {
    if (std::exchange(phase_, floor) != floor) linesInCells_ = 0;
  }

  // Forgets the range's accesses, and records `write` in their place unless it is empty.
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

// log2 of the largest cell that fits the range exactly: the page, or else at most a word.
inline unsigned grainOf(u32 offset, u32 bytes) {
  const unsigned shift = std::countr_zero(offset | bytes);
  return shift >= kPageShift ? kPageShift : std::min(shift, kWordShift);
}

}  // namespace hostwarp::check
