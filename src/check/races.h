// Compares an access with the earlier ones to the same bytes, and records it.
#pragma once

#include "check/history.h"
#include "check/page.h"

namespace hostwarp::check {

// An access to consecutive bytes, either by a warp's lanes in lane order or by one thread.
struct AccessRun {
  static constexpr unsigned kOneThread = 31;

  u32 offset, bytes;   // In a page.
  unsigned laneShift;  // Each lane accesses 2^laneShift bytes.
  Stamp first;
  u32 gaps = 0;  // Inactive lanes, as a mask from the first lane. Only for word accesses.
  bool isReadOnly = false;  // Such a load conflicts even with ordered writes of its own launch.
};

struct Conflict {
  u32 offset;
  Stamp earlier, later;
  Relation relation;
  bool hasEarlierThread = true;
};

// Appends the conflicts found to `conflicts`, omitting most duplicates. See History::relationOf for
// `isPrivate`.
void recordRun(Page& page, const AccessRun& run, const History& history, bool isPrivate,
               std::vector<Conflict>& conflicts);

}  // namespace hostwarp::check
