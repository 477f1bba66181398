#include "check/observers/groups.h"

#include "cpu/vector_units.h"

namespace hostwarp::check {
namespace {

constexpr u32 kHalf = kWarpSize / 2;

// The group of the active lanes in [start, start + Count). Empty unless they form a single group.
template <u32 Count>
[[gnu::always_inline]] inline LaneGroup groupAmong(const u64* addresses, u32 start, u32 all,
                                                   u32 bytes) {
  const u32 lanes = all & firstLanes(Count) << start;
  if (!lanes) return {};
  const u32 first = lowestLane(lanes), last = highestLane(lanes);
  const u64 distance = addresses[last] - addresses[first], step = distance ? bytes : 0;
  if (distance != (last - first) * step) return {};
  const u64 base = addresses[first] - (first - start) * step;
  u64 difference = 0;
#pragma clang loop vectorize(enable) unroll(disable)
  for (u64 lane = 0; lane < Count; ++lane)
    difference |=
        (addresses[start + lane] ^ (base + lane * step)) & -(u64{lanes >> start} >> lane & 1);
  return {difference ? 0 : lanes, addresses[first], step != 0};
}

}  // namespace

std::array<LaneGroup, 2> findGroups(const u64* addresses, u32 lanes, u32 bytes) {
  return cpu::withWideVectors<256>([=]() -> std::array<LaneGroup, 2> {
    if (const LaneGroup whole = groupAmong<kWarpSize>(addresses, 0, lanes, bytes); whole.lanes)
      return {whole};
    return {groupAmong<kHalf>(addresses, 0, lanes, bytes),
            groupAmong<kHalf>(addresses, kHalf, lanes, bytes)};
  });
}

}  // namespace hostwarp::check
