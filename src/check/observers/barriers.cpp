#include "check/observers/barriers.h"

#include <fmt/core.h>

#include <set>

namespace hostwarp::check {
namespace {

constexpr size_t kMostRacesKept = 256;

const char* waitAt(const Site& site) {
  switch (site.event) {
    case KernelEvent::Shuffle:
      return "shuffle";
    case KernelEvent::Vote:
      return "vote";
    case KernelEvent::WarpArrive:
      return "__syncwarp()";
    case KernelEvent::ClusterArrive:
      return "cluster barrier";
    default:
      return "barrier";
  }
}

}  // namespace

void Barriers::start(u32 rank) {
  if (rank == blocks_.size()) blocks_.emplace_back();
  BarrierState& block = blocks_[rank];
  // Nobody is waiting when a block ends.
  for (Barrier& barrier : block.barriers) barrier.arrived = {};
  block.warps.resize(cluster_.historyOf(rank).warpCount());
  for (Warp& warp : block.warps) warp.inOddClusterPhase = 0;
  block.races.clear();
  clusterPhases_ = {};
}

void Barriers::noteWait(const Incident& incident) {
  auto& lastWait = warpOf(incident).lastWait;
  if (incident.lanes == kAllLanes) return lastWait.fill(incident.siteNumber);
  forEachLane(incident.lanes, [&](u32 lane) { lastWait[lane] = incident.siteNumber; });
}

// ---- Blocks ----

Party Barriers::firstAt(const Barrier& barrier, const Incident& incident) {
  return {"barrier", &incident.history.operation(), incident.history.blockKeys(),
          barrier.firstThread, barrier.firstSite};
}

void Barriers::on(OnEvents<KernelEvent::BarrierArrive>, const Incident& incident) {
  noteWait(incident);
  Barrier& barrier = barrierOf(incident);
  const u32 leader = lowestLane(incident.lanes);
  if (!incident.site.has(Site::kDoesNotWait)) barrier.waiting[incident.warp] |= incident.lanes;
  if (incident.second(leader) != 0) {
    barrier.arrived.join(incident.history.release(incident.warp, incident.lanes));
  } else if (!barrier.firstSite) {
    barrier.firstSite = &incident.site;
    barrier.firstThread = incident.threadOf(leader);
  } else if (barrier.firstSite != &incident.site) {
    checkSameBarrier(incident, firstAt(barrier, incident));
  }
}

void Barriers::end(Barrier& barrier, const Incident& incident) {
  History& history = incident.history;
  for (u32 warp = 0; warp < history.warpCount(); ++warp) {
    const u32 lanes = std::exchange(barrier.waiting[warp], 0);
    if (lanes && !barrier.arrived.isEmpty()) history.acquire(warp, lanes, barrier.arrived);
  }
  if (!barrier.firstSite) return;
  if (!blocks_[incident.rank].races.empty()) checkSkipped(incident, firstAt(barrier, incident));
  barrier.firstSite = nullptr;
  history.syncBlock();
}

void Barriers::checkSameBarrier(const Incident& incident, const Party& first) {
  if (incident.site.has(Site::kMayDiverge) && first.site->has(Site::kMayDiverge)) return;
  cluster_.checker.findings.report(FindingKind::Barrier, &incident.site, first.site, [&] {
    return Finding{FindingKind::Barrier,
                   "threads of one block wait at different barriers",
                   {first, incident.party(lowestLane(incident.lanes), "barrier")}};
  });
}

void Barriers::noteRace(u32 rank, u32 thread, u32 otherThread) {
  auto& races = blocks_[rank].races;
  if (races.size() < kMostRacesKept) races.emplace_back(thread, otherThread);
}

// A thread may exit instead of arriving at a barrier, unless it races with one that does arrive.
void Barriers::checkSkipped(const Incident& incident, const Party& first) {
  const auto isLive = [&](u32 thread) {
    return (incident.history.liveLanes(thread / kWarpSize) >> thread % kWarpSize & 1) != 0;
  };
  for (const auto& [one, other] : std::exchange(blocks_[incident.rank].races, {})) {
    if (isLive(one) == isLive(other)) continue;
    Party skipper = first;
    skipper.action = "skipped";
    skipper.thread = isLive(one) ? other : one;
    skipper.site = nullptr;
    cluster_.checker.findings.report(FindingKind::Barrier, first.site, nullptr, [&] {
      return Finding{FindingKind::Barrier,
                     "a thread skips a barrier, and races with one that reaches it",
                     {first, skipper}};
    });
  }
}

// ---- Warps ----

void Barriers::checkMembers(const Incident& incident) {
  const auto membersOf = [&](u32 lane) { return static_cast<u32>(incident.first(lane)); };
  const auto report = [&](u32 lane, const char* problem) {
    cluster_.checker.findings.report(FindingKind::Barrier, &incident.site, nullptr, [&] {
      return Finding{FindingKind::Barrier,
                     fmt::format("the mask {:#010x} {}", membersOf(lane), problem),
                     {incident.party(lane, waitAt(incident.site))}};
    });
  };
  for (u32 left = incident.lanes; left;) {
    const u32 members = membersOf(lowestLane(left));
    u32 party = incident.rows.isUniform() ? left : 0;
    forEachLane(left & ~party, [&](u32 lane) { party |= u32{membersOf(lane) == members} << lane; });
    left &= ~party;
    if (party & ~members) {
      report(lowestLane(party & ~members), "leaves out the lane that gives it");
    } else if (members & incident.lanes & ~party) {
      report(lowestLane(party), "names lanes that give another mask");
    }
  }
}

void Barriers::on(OnEvents<KernelEvent::Shuffle, KernelEvent::Vote>, const Incident& incident) {
  noteWait(incident);
  const bool namesAll =
      incident.rows.isUniform() && static_cast<u32>(incident.first(0)) == kAllLanes;
  if (!namesAll) checkMembers(incident);
  incident.history.meetInWarp(incident.warp, incident.lanes);
}

void Barriers::on(OnEvents<KernelEvent::WarpArrive>, const Incident& incident) {
  noteWait(incident);
  checkMembers(incident);
  Warp& warp = warpOf(incident);
  warp.syncing |= incident.lanes;
  forEachLane(incident.lanes, [&](u32 lane) { warp.members[lane] = incident.first(lane); });
}

void Barriers::on(OnEvents<KernelEvent::WarpLeave>, const Incident& incident) {
  Warp& warp = warpOf(incident);
  while (const u32 left = warp.syncing & incident.lanes) {
    const u32 lane = lowestLane(left), party = warp.syncing & (warp.members[lane] | 1U << lane);
    warp.syncing &= ~party;
    incident.history.syncWarp(incident.warp, party);
  }
}

// ---- Clusters ----

void Barriers::on(OnEvents<KernelEvent::ClusterArrive>, const Incident& incident) {
  noteWait(incident);
  const bool isOdd = (warpOf(incident).inOddClusterPhase & incident.lanes) != 0;
  clusterPhases_[isOdd].join(incident.history.release(incident.warp, incident.lanes));
}

void Barriers::on(OnEvents<KernelEvent::ClusterLeave>, const Incident& incident) {
  u32& odd = warpOf(incident).inOddClusterPhase;
  incident.history.acquire(incident.warp, incident.lanes,
                           clusterPhases_[(odd & incident.lanes) != 0]);
  odd ^= incident.lanes;
}

void Barriers::onFault(abi::Fault fault) {
  if (fault != abi::Fault::Deadlock || !cluster_.checker.hasShadow()) return;
  Finding finding{FindingKind::Barrier, "threads wait for each other, and none can go on"};
  std::set<u32> seen;
  for (u32 rank = 0; rank < blocks_.size(); ++rank) {
    const History& history = cluster_.historyOf(rank);
    for (u32 warp = 0; warp < history.warpCount(); ++warp) {
      forEachLane(history.liveLanes(warp), [&](u32 lane) {
        const u32 number = blocks_[rank].warps[warp].lastWait[lane];
        if (!seen.insert(number).second) return;
        const Site& site = cluster_.sites()[number];
        finding.parties.push_back({waitAt(site), &history.operation(), history.blockKeys(),
                                   warp * kWarpSize + lane, &site});
      });
    }
  }
  cluster_.checker.findings.report(std::move(finding));
}

}  // namespace hostwarp::check
