// Compares an access with the earlier ones to the same bytes, and records it.
#pragma once

#include "check/history.h"
#include "check/page.h"

namespace hostwarp::check {

// Consecutive lanes of a warp that access consecutive bytes, or one thread that accesses many.
struct Run {
  static constexpr unsigned kOneThread = 31;

  u32 offset, bytes;   // In a page.
  unsigned laneShift;  // Each lane has 2 to this power of the bytes.
  Stamp first;
};

struct Conflict {
  u32 offset;
  Stamp earlier, later;
  Relation relation;
};

// Adds the conflicts that it finds, leaving out most that are alike. See History::relationOf for
// `isPrivate`.
void recordRun(Page& page, const Run& run, const History& history, bool isPrivate,
               std::vector<Conflict>& conflicts);

}  // namespace hostwarp::check
