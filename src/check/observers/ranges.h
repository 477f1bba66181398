// Joins the many small moves of a bulk copy into few ranges.
#pragma once

#include <algorithm>
#include <vector>

#include "check/observers/events.h"

namespace hostwarp::check {

// The merged ranges of the moves' targets or sources, in order of address.
inline std::vector<ByteRange> rangesOf(std::span<const engine::BulkEvent::Move> moves,
                                       bool ofTargets) {
  std::vector<ByteRange> parts, joined;
  for (const auto& move : moves)
    if (ofTargets || !move.fills)
      parts.push_back({ofTargets ? move.target : move.source, move.bytes});
  std::ranges::sort(parts, {}, &ByteRange::address);
  for (const ByteRange part : parts) {
    if (joined.empty() || part.address > joined.back().address + joined.back().bytes)
      joined.push_back(part);
    ByteRange& last = joined.back();
    last.bytes = std::max(last.bytes, part.address + part.bytes - last.address);
  }
  return joined;
}

}  // namespace hostwarp::check
