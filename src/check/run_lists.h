// Records an access in the list of its line, if nothing there can conflict with it. See
// access_record.h.
#pragma once

#include "check/access_record.h"
#include "check/history.h"

namespace hostwarp::check {

inline bool isOrdered(Relation relation) { return relation <= Relation::Ordered; }

// Whether two unordered accesses conflict.
inline bool clash(Stamp one, Stamp other, Relation relation) {
  const Stamp either(one.bits | other.bits), both(one.bits & other.bits);
  if (!either.has(Stamp::kWrites)) return false;
  return !both.has(Stamp::kStrong) ||
         (either.has(Stamp::kBlockScope) && relation > Relation::SameBlock);
}

// For an ordered access: whether it is a write by this launch, which a read-only load could miss.
inline bool isOwnWrite(Stamp earlier, Relation relation) {
  return relation != Relation::Past && earlier.has(Stamp::kWrites);
}

inline bool haveSameLanes(const ListedRun& one, const ListedRun& other, u32 words) {
  if (one.shift == other.shift && one.bias == other.bias) return true;
  return std::has_single_bit(words) &&
         one.laneAt(lowestLane(words)) == other.laneAt(lowestLane(words));
}

// Makes room in a full list, if it holds several writes by earlier, ordered operations.
bool dropOldestWrite(AccessRecord::Lists& lists, u32 line, const History& history);

// Returns false if the list is full, or if the run may conflict with an entry. The caller then
// falls back to cells.
[[gnu::always_inline]] inline bool addToList(AccessRecord::Lists& lists, u32 line,
                                             const ListedRun& added, const History& history,
                                             bool isPrivate, bool isReadOnly) {
  const Stamp later(added.stamp);
  const u64 flags = later.flags();
  const Tick floor = isPrivate ? history.blockFloor() : 0;
  const u32 length = lists.lengths[line];
  u32 kept = 0;
  bool isClear = true;
  for (u32 index = 0; index < length; ++index) {
    ListedRun old = lists.runs[index][line];
    const Stamp earlier(old.stamp);
    if (earlier.tick() < floor) continue;
    if (const u32 common = old.words & added.words) {
      const Relation relation = history.relationOf(earlier, later.warp(), isPrivate);
      if (isOrdered(relation) ||
          (relation == Relation::SameWarp && haveSameLanes(old, added, common))) {
        // The new access can replace an old one if all that would conflict with the old conflicts
        // with it.
        const bool standsFor = flags == Stamp::kWrites || flags == earlier.flags() ||
                               (relation == Relation::Past && earlier.flags() != Stamp::kWrites);
        if (standsFor) old.words &= ~common;
        isClear &= !(isReadOnly && isOwnWrite(earlier, relation));
      } else {
        isClear &= !clash(earlier, later, relation);
      }
    }
    if (old.words) lists.runs[kept++][line] = old;
  }
  lists.lengths[line] = kept;
  if (!isClear ||
      (kept == AccessRecord::kMostRuns && (isPrivate || !dropOldestWrite(lists, line, history))))
    return false;
  lists.runs[lists.lengths[line]++][line] = added;
  return true;
}

}  // namespace hostwarp::check
