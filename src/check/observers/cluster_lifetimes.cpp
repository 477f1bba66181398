#include "check/observers/cluster_lifetimes.h"

#include "check/conflicts.h"

namespace hostwarp::check {
namespace {

constexpr const char* kMayHaveEnded =
    "a block uses the shared memory of one that may have ended: it needs a cluster.sync() before "
    "it exits";
constexpr const char* kMayNotHaveStarted =
    "a block uses the shared memory of one that may not have started: it needs a cluster.sync() "
    "first";

}  // namespace

void ClusterLifetimes::start(u32 rank) {
  if (rank == blocks_.size()) blocks_.emplace_back();
  blocks_[rank].hasEnded = false;
  blocks_[rank].visits.clear();
}

void ClusterLifetimes::on(WhenAccessed, const Incident& incident) {
  forEachLane(incident.lanes, [&](u32 lane) {
    const u64 address = incident.addressOf(lane);
    const u32 rank = cluster_.rankOf(address), thread = incident.threadOf(lane);
    if (!cluster_.isShared(address) || rank == incident.rank || rank >= cluster_.size()) return;
    const Visit visit{stampOf(incident).plusLanes(lane), address};
    if (!incident.history.knows(
            thread, cluster_.historyOf(rank).blockKeys() + CheckedOperation::kBlockKey, 1)) {
      report(visit, kMayNotHaveStarted);
    } else if (blocks_[rank].hasEnded) {
      report(visit, kMayHaveEnded);
    } else {
      blocks_[rank]
          .visits[{incident.history.blockKeys() + thread, incident.site.has(Site::kStrong)}] =
          visit;
    }
  });
}

void ClusterLifetimes::noteExit(const Incident& incident) {
  History& history = incident.history;
  for (u32 warp = 0; warp < history.warpCount(); ++warp) {
    if (history.liveLanes(warp)) return;
  }
  Lifetime& block = blocks_[incident.rank];
  block.hasEnded = true;
  history.syncBlock();  // Shared memory lives until the last thread exits, so pool the clocks.
  for (const auto& [visitor, visit] : block.visits) {
    const bool wasAwaited =
        visit.stamp.has(Stamp::kStrong) && handoffs_.polledBy(incident.rank).covers(visit.address);
    if (!wasAwaited && !history.isKnownTo(visit.stamp, 0)) report(visit, kMayHaveEnded);
  }
}

void ClusterLifetimes::report(const Visit& visit, const char* headline) {
  cluster_.checker.findings.report(FindingKind::ClusterLifetime, causeOf(visit.stamp), headline,
                                   [&] {
                                     return Finding{FindingKind::ClusterLifetime,
                                                    headline,
                                                    {describeParty(visit.stamp)},
                                                    cluster_.describe(visit.address)};
                                   });
}

}  // namespace hostwarp::check
