#include "check/deferred_reads.h"

namespace hostwarp::check {

bool DeferredReads::isDefined(const Cluster& cluster, const Incident& incident) {
  const auto holdsValues = [&](u32 address, u64 bytes) {
    const Cluster::Place place = cluster.placeOf(incident.sharedBase + address);
    return place.isShared && place.page && place.offset + bytes <= Page::kBytes &&
           place.page->isDefined(place.offset, bytes);
  };
  const u32 bytes = incident.site.bytes;
  if (incident.stride == 0) return holdsValues(incident.first(0), bytes);
  if (incident.lanes == kAllLanes) {
    // Addresses mostly rise with the lane, so that those at the ends bound the others.
    const u64 lowest = static_cast<u32>(incident.first(0)),
              highest = static_cast<u32>(incident.first(kWarpSize - 1));
    u64 outside = highest - lowest;
    if (incident.stride == abi::kIrregular) {
      for (const u64 address : incident.operands.first)
        outside |= (address - lowest) | (highest - address);
    }
    if (outside < Page::kBytes && holdsValues(lowest, highest - lowest + bytes)) return true;
  }
  bool areAll = true;
  forEachLane(incident.lanes,
              [&](u32 lane) { areAll = areAll && holdsValues(incident.first(lane), bytes); });
  return areAll;
}

}  // namespace hostwarp::check
