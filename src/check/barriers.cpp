#include "check/barriers.h"

#include <fmt/core.h>

#include <cstring>
#include <set>

namespace hostwarp::check {
namespace {

using abi::Event;
using abi::Site;

constexpr size_t kMostRacesKept = 256;

// Cooperative groups use the form of barrier that may diverge, but their users must not.
bool mayDiverge(const Site& site) {
  if (!site.has(Site::kMayDiverge)) return false;
  for (const char* line = site.location(); *line; line += std::strlen(line) + 1)
    if (std::strstr(line, "cooperative_groups")) return false;
  return true;
}

const char* waitAt(const Site& site) {
  switch (site.event) {
    case Event::Shuffle:
      return "shuffle";
    case Event::Vote:
      return "vote";
    case Event::WarpArrive:
      return "__syncwarp()";
    case Event::ClusterArrive:
      return "cluster barrier";
    default:
      return "barrier";
  }
}

}  // namespace

void Barriers::start(u32 rank) {
  if (rank == blocks_.size()) blocks_.emplace_back();
  Block& block = blocks_[rank];
  // Nobody is waiting when a block ends.
  for (Barrier& barrier : block.barriers) barrier.arrived = {};
  block.warps.resize(cluster_.historyOf(rank).warpCount());
  for (Warp& warp : block.warps) warp.inOddClusterPhase = 0;
  block.races.clear();
  clusterPhases_ = {};
}

void Barriers::onEvent(const Incident& incident) {
  switch (incident.site.event) {
    case Event::BarrierArrive:
      return arriveAtBarrier(incident);
    case Event::BarrierLeave:
      return leaveBarrier(incident);
    case Event::ClusterArrive:
      return arriveInCluster(incident);
    case Event::ClusterLeave:
      return leaveInCluster(incident);
    case Event::WarpArrive:
      return arriveInWarp(incident);
    case Event::WarpLeave:
      return leaveInWarp(incident);
    case Event::Shuffle:
    case Event::Vote:
      noteWait(incident);
      checkMembers(incident);
      return incident.history.meetInWarp(incident.warp, incident.lanes);
    default:
      return incident.history.exit(incident.warp, incident.lanes);
  }
}

void Barriers::noteWait(const Incident& incident) {
  auto& lastWait = warpOf(incident).lastWait;
  if (incident.lanes == kAllLanes) return lastWait.fill(incident.siteNumber);
  forEachLane(incident.lanes, [&](u32 lane) { lastWait[lane] = incident.siteNumber; });
}

// ---- Blocks ----

Barriers::Barrier& Barriers::barrierOf(const Incident& incident) {
  const u64 id = incident.first(lowestLane(incident.lanes));
  return blocks_[incident.rank].barriers[id % abi::kBarrierCount];
}

void Barriers::arriveAtBarrier(const Incident& incident) {
  noteWait(incident);
  Barrier& barrier = barrierOf(incident);
  const u32 leader = lowestLane(incident.lanes);
  if (!incident.site.has(Site::kDoesNotWait)) barrier.waiting[incident.warp] |= incident.lanes;
  if (incident.second(leader) != 0) {
    barrier.arrived.join(incident.history.release(incident.warp, incident.lanes));
  } else if (!barrier.first) {
    barrier.first = incident.party(leader, "barrier");
  } else if (barrier.first->site != &incident.site) {
    checkSameBarrier(incident, *barrier.first);
  }
}

void Barriers::leaveBarrier(const Incident& incident) {
  Barrier& barrier = barrierOf(incident);
  if (!(barrier.waiting[incident.warp] & incident.lanes)) return;
  History& history = incident.history;
  for (u32 warp = 0; warp < history.warpCount(); ++warp) {
    const u32 lanes = std::exchange(barrier.waiting[warp], 0);
    if (lanes && !barrier.arrived.isEmpty()) history.acquire(warp, lanes, barrier.arrived);
  }
  if (!barrier.first) return;
  checkSkipped(incident, *barrier.first);
  barrier.first.reset();
  history.syncBlock();
}

void Barriers::checkSameBarrier(const Incident& incident, const Party& first) {
  if (mayDiverge(incident.site) && mayDiverge(*first.site)) return;
  cluster_.checker.findings.report(Kind::Barrier, &incident.site, first.site, [&] {
    return Finding{Kind::Barrier,
                   "threads of one block wait at different barriers",
                   {first, incident.party(lowestLane(incident.lanes), "barrier")}};
  });
}

void Barriers::noteRace(u32 rank, u32 thread, u32 otherThread) {
  auto& races = blocks_[rank].races;
  if (races.size() < kMostRacesKept) races.emplace_back(thread, otherThread);
}

// Threads may exit instead of arriving, unless they go on to use what the barrier guards.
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
    cluster_.checker.findings.report(Kind::Barrier, first.site, nullptr, [&] {
      return Finding{Kind::Barrier,
                     "a thread skips a barrier, and races with one that reaches it",
                     {first, skipper}};
    });
  }
}

// ---- Warps ----

void Barriers::checkMembers(const Incident& incident) {
  const auto membersOf = [&](u32 lane) { return static_cast<u32>(incident.first(lane)); };
  const auto report = [&](u32 lane, const char* problem) {
    cluster_.checker.findings.report(Kind::Barrier, &incident.site, nullptr, [&] {
      return Finding{Kind::Barrier,
                     fmt::format("the mask {:#010x} {}", membersOf(lane), problem),
                     {incident.party(lane, waitAt(incident.site))}};
    });
  };
  for (u32 left = incident.lanes; left;) {
    const u32 members = membersOf(lowestLane(left));
    u32 party = incident.stride == 0 ? left : 0;
    forEachLane(left & ~party, [&](u32 lane) { party |= u32{membersOf(lane) == members} << lane; });
    left &= ~party;
    if (party & ~members) {
      report(lowestLane(party & ~members), "leaves out the lane that gives it");
    } else if (members & incident.lanes & ~party) {
      report(lowestLane(party), "names lanes that give another mask");
    }
  }
}

void Barriers::arriveInWarp(const Incident& incident) {
  noteWait(incident);
  checkMembers(incident);
  Warp& warp = warpOf(incident);
  warp.syncing |= incident.lanes;
  forEachLane(incident.lanes, [&](u32 lane) { warp.members[lane] = incident.first(lane); });
}

void Barriers::leaveInWarp(const Incident& incident) {
  Warp& warp = warpOf(incident);
  while (const u32 left = warp.syncing & incident.lanes) {
    const u32 lane = lowestLane(left), party = warp.syncing & (warp.members[lane] | 1U << lane);
    warp.syncing &= ~party;
    incident.history.syncWarp(incident.warp, party);
  }
}

// ---- Clusters ----

void Barriers::arriveInCluster(const Incident& incident) {
  noteWait(incident);
  const bool isOdd = (warpOf(incident).inOddClusterPhase & incident.lanes) != 0;
  clusterPhases_[isOdd].join(incident.history.release(incident.warp, incident.lanes));
}

void Barriers::leaveInCluster(const Incident& incident) {
  u32& odd = warpOf(incident).inOddClusterPhase;
  incident.history.acquire(incident.warp, incident.lanes,
                           clusterPhases_[(odd & incident.lanes) != 0]);
  odd ^= incident.lanes;
}

void Barriers::onDeadlock() {
  Finding finding{Kind::Barrier, "threads wait for each other, and none can go on"};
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
