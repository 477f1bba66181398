#include "check/observers/stale_cache.h"

#include <cstring>

#include "check/conflicts.h"

namespace hostwarp::check {

void StaleCache::start(u32 rank) {
  if (rank == caches_.size()) caches_.emplace_back().sectors.resize(isNeeded_ ? kSectors : 0);
  invalidate(rank);
}

void StaleCache::on(WhenAccessed, const Incident& incident) {
  const Site& site = incident.site;
  const bool bypasses = site.has(Site::kStrong) || site.has(Site::kNamesCache);
  if ((bypasses && !site.has(Site::kWrites)) || cluster_.launch.readsInput(incident.siteNumber))
    return;
  Cache& cache = caches_[incident.rank];
  const bool hasPolled = !handoffs_.polledBy(incident.rank).isEmpty();
  forEachLane(incident.lanes, [&](u32 lane) {
    const u64 address = incident.addressOf(lane), offset = address % kSectorBytes,
              start = address - offset;
    Sector& sector = cache.sectors[start / kSectorBytes % kSectors];
    const bool isCached = sector.address == start && sector.generation == cache.generation;
    if (site.has(Site::kWrites)) {
      if (isCached) sector.address = 0;
    } else if (isCached) {
      const size_t bytes = std::min<u64>(site.bytes, kSectorBytes - offset);
      if (hasPolled && std::memcmp(&sector.bytes[offset], cluster_.bytesAt(address), bytes) != 0)
        report(incident, lane, sector);
    } else if (const Page* page = cluster_.checker.shadow.pageAt(start);
               page && !page->isOnHost()) {
      // If this faults, so would the load itself.
      sector = {start, cache.generation, stampOf(incident).plusLanes(lane), {}};
      std::memcpy(sector.bytes.data(), cluster_.bytesAt(start), kSectorBytes);
    }
  });
}

void StaleCache::report(const Incident& incident, u32 lane, const Sector& sector) {
  cluster_.checker.findings.report(
      FindingKind::StaleCache, &incident.site, causeOf(sector.load), [&] {
        Party earlier = describeParty(sector.load);
        earlier.action = "cached since a " + earlier.action;
        return Finding{FindingKind::StaleCache,
                       "a load after a flag may find old data in the block's cache: it needs a "
                       "__threadfence() first",
                       {incident.party(lane, describeAccess(incident.site)), earlier},
                       cluster_.describe(incident.addressOf(lane))};
      });
}

}  // namespace hostwarp::check
