// Splits the lanes of an access into groups whose addresses are regular.
#pragma once

#include "check/observers/events.h"

namespace hostwarp::check {

// Lanes that all have one address or, if `isDense`, consecutive addresses in lane order. A dense
// group can have gaps between its lanes only if each lane accesses one word.
struct LaneGroup {
  u32 lanes;
  u64 address;  // Of the lowest lane.
  bool isDense;

  bool hasGaps() const {
    const u32 fromFirst = lanes >> lowestLane(lanes);
    return isDense && (fromFirst & (fromFirst + 1));
  }
  u32 span(const Site& site) const {
    return isDense ? (highestLane(lanes) - lowestLane(lanes) + 1) * site.bytes : site.bytes;
  }
};

// Finds one group for the warp, or one for each half, given an address for each lane. Unused
// entries have no lanes.
std::array<LaneGroup, 2> findGroups(const u64* addresses, u32 lanes, u32 bytes);

// Visits the groups that fill a row or half a warp, and returns the other lanes.
template <class Visit>
[[gnu::always_inline]] inline u32 forEachLargeGroup(const Incident& incident, Visit visit) {
  const u32 bytes = incident.site.bytes;
  const bool isListed = incident.rows.isListed();
  std::array<LaneGroup, 2> found;
  if (isListed) found = findGroups(incident.operands.first, incident.lanes, bytes);
  const u32 count = isListed ? found.size() : incident.rows.count();
  const u32 rowLanes = 1U << incident.rows.shift;
  u32 left = incident.lanes;
  for (u32 index = 0; index < count; ++index) {
    const u32 lanes =
        isListed ? found[index].lanes : left & firstLanes(rowLanes) << index * rowLanes;
    if (!lanes) continue;
    const u32 first = lowestLane(lanes), fromFirst = lanes >> first;
    const bool isDense =
        isListed ? found[index].isDense : incident.rows.stride != 0 && fromFirst != 1;
    const u64 address = incident.addressOf(first);
    if (isDense && ((!isListed && incident.rows.stride != static_cast<int>(bytes)) ||
                    ((address | bytes) & (bytes - 1)) ||
                    (bytes != kWordBytes && (fromFirst & (fromFirst + 1)))))
      continue;
    left &= ~lanes;
    visit(LaneGroup{lanes, address, isDense});
  }
  return left;
}

// Visits the groups among any `lanes`, found by scanning lane by lane.
template <class Visit>
void forEachSmallGroup(const Incident& incident, u32 lanes, Visit visit) {
  const u64 bytes = incident.site.bytes;
  while (lanes) {
    const u32 lane = lowestLane(lanes), neighbours = std::countr_one(lanes >> lane);
    const u64 first = incident.first(lane),
              step = neighbours > 1 ? incident.first(lane + 1) - first : 1 + bytes;
    u32 count = 1;
    if (step == 0 || (step == bytes && std::has_single_bit(bytes) && (first & (bytes - 1)) == 0)) {
      while (count < neighbours && incident.first(lane + count) == first + count * step) ++count;
    }
    const LaneGroup group{firstLanes(count) << lane, incident.addressOf(lane),
                          step != 0 && count > 1};
    lanes &= ~group.lanes;
    visit(group);
  }
}

template <class Visit>
void forEachGroup(const Incident& incident, Visit visit) {
  forEachSmallGroup(incident, forEachLargeGroup(incident, visit), visit);
}

}  // namespace hostwarp::check
