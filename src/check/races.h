// Compares an access with the earlier ones to the same bytes, and records it.
#pragma once

#include "check/history.h"
#include "check/page.h"

namespace hostwarp::check {

// Lanes of a warp that access bytes in the order of their numbers, or one thread that accesses
// many.
struct Run {
  static constexpr unsigned kOneThread = 31;

  u32 offset, bytes;   // In a page.
  unsigned laneShift;  // Each lane has 2 to this power of the bytes.
  Stamp first;
  u32 gaps = 0;  // The lanes, counted from the first, that take no part. Only if each has a word.
  bool isReadOnly = false;  // Then the launch's own writes conflict with it, in any order.
};

struct Conflict {
  u32 offset;
  Stamp earlier, later;
  Relation relation;
  bool hasEarlierThread = true;
};

// Adds the conflicts that it finds, leaving out most that are alike. See History::relationOf for
// `isPrivate`.
void recordRun(Page& page, const Run& run, const History& history, bool isPrivate,
               std::vector<Conflict>& conflicts);

}  // namespace hostwarp::check
