#include "check/access_record.h"

#include <algorithm>

namespace hostwarp::check {

void AccessRecord::makeLists() {
  lists_ = std::make_unique_for_overwrite<Lists>();
  if (!stamps_) return;
  for (const Stamp* slot : currentCells().slots) listInAllLines(*slot);
  stamps_ = nullptr;
}

void AccessRecord::listInAllLines(Stamp access) {
  if (!access.bits) return;
  const ListedRun run{access.bits & ~Stamp::kLaneBits, ~0U,
                      static_cast<int16_t>(access.lane() << ListedRun::kOneLane),
                      ListedRun::kOneLane};
  for (u32 line = 0; line < kLines; ++line) lists_->runs[lists_->lengths[line]++][line] = run;
}

void AccessRecord::refine(unsigned shift) {
  const size_t count = kSlots * (kPageBytes >> shift);
  auto finer = std::make_unique<Stamp[]>(count);
  for (size_t index = 0; stamps_ && index < count; ++index) {
    finer[index] = stamps_[index >> (shift_ - shift)];
  }
  stamps_ = std::move(finer);
  shift_ = shift;
}

AccessRecord::Cells AccessRecord::cells(unsigned shift, u32 offset, u32 bytes) {
  const bool isOneCell = bytes == kPageBytes && !lists_;
  if (!isOneCell) {
    lists();
    shift = std::min(shift, kWordShift);
  }
  if (!stamps_ || shift < shift_) [[unlikely]]
    refine(shift);
  if (!isOneCell) {
    const u32 lines =
        firstLanes((offset + bytes - 1) / kLineBytes + 1) & ~firstLanes(offset / kLineBytes);
    forEachLane(lines & ~linesInCells_, [&](u32 line) { moveToCells(line); });
  }
  return currentCells();
}

void AccessRecord::moveToCells(u32 line) {
  Cells cells = currentCells();
  for (Stamp*& slot : cells.slots) {
    slot += line * kLineBytes >> shift_;
    std::fill_n(slot, kLineBytes >> shift_, Stamp());
  }
  const u32 cellsInWord = kWordBytes >> shift_;
  for (u32 index = 0; index < lists_->lengths[line]; ++index) {
    const ListedRun& run = lists_->runs[index][line];
    forEachLane(run.words, [&](u32 word) {
      const Stamp stamp = run.stampAt(word);
      const Stamp first = cells.slots[kFirst][word * cellsInWord];
      const Stamp second = cells.slots[kSecond][word * cellsInWord];
      const Slot slot = stamp.flags() == Stamp::kWrites ? kWrite : first.bits ? kSecond : kFirst;
      // Prefer to keep two accesses with different flags.
      const bool addsNoKind = slot == kSecond && second.bits && stamp.flags() == first.flags() &&
                              stamp.flags() != second.flags();
      if (!addsNoKind) std::fill_n(cells.slots[slot] + word * cellsInWord, cellsInWord, stamp);
    });
  }
  lists_->lengths[line] = 0;
  linesInCells_ |= 1U << line;
}

void AccessRecord::forget(u32 offset, u32 bytes, Stamp write) {
  if (bytes == kPageBytes) {
    stamps_ = nullptr;
    linesInCells_ = 0;
    lists_ = nullptr;
  }
  if (!stamps_ && !lists_ && !write.bits) return;
  const auto [shift, slots] = cells(grainOf(offset, bytes), offset, bytes);
  for (Stamp* slot : slots) {
    std::fill_n(slot + (offset >> shift), bytes >> shift, slot == slots[kWrite] ? write : Stamp());
  }
  if (write.bits) return;
  for (u32 line = (offset + kLineBytes - 1) / kLineBytes; line < (offset + bytes) / kLineBytes;
       ++line)
    linesInCells_ &= ~(1U << line);
}

}  // namespace hostwarp::check
