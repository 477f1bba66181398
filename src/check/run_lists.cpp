#include "check/run_lists.h"

namespace hostwarp::check {

bool dropOldestWrite(AccessRecord::Lists& lists, u32 line, const History& history) {
  constexpr int kManyWrites = 3;
  u32 writes = 0;
  for (u32 index = 0; index < lists.lengths[line]; ++index) {
    const Stamp stamp(lists.runs[index][line].stamp);
    if (stamp.flags() == Stamp::kWrites && history.relationOf(stamp, 0, false) == Relation::Past)
      writes |= 1U << index;
  }
  if (std::popcount(writes) < kManyWrites) return false;
  --lists.lengths[line];
  for (u32 index = std::countr_zero(writes); index < lists.lengths[line]; ++index)
    lists.runs[index][line] = lists.runs[index + 1][line];
  return true;
}

}  // namespace hostwarp::check
