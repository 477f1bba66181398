#include "check/observers/handoffs.h"

#include "check/observers/groups.h"

namespace hostwarp::check {
namespace {

// Visits each address of an access that is tracked, with its lanes and its place.
template <class Visit>
void forEachAddress(const CheckedCluster& cluster, const Incident& incident, Visit visit) {
  const auto visitPlace = [&](u32 lanes, u64 address) {
    if (const CheckedCluster::Place place = cluster.placeOf(address); place.page)
      visit(lanes, address, place);
  };
  forEachGroup(incident, [&](const LaneGroup& group) {
    if (!group.isDense) return visitPlace(group.lanes, group.address);
    forEachLane(group.lanes, [&](u32 lane) { visitPlace(1U << lane, incident.addressOf(lane)); });
  });
}

}  // namespace

void Handoffs::start(u32 rank) {
  if (rank == blocks_.size()) blocks_.emplace_back();
  if (!blocks_[rank].released.empty() || !blocks_[rank].polled.isEmpty()) blocks_[rank] = {};
}

void Handoffs::on(WhenAccessed, const Incident& incident) {
  const Site& site = incident.site;
  const bool releases = site.has(Site::kReleases) || incident.history.hasFenced();
  const bool maySignal = !site.has(Site::kShared) && signalsHost(site, cluster_.launch);
  if (!releases && !maySignal) return;
  forEachAddress(cluster_, incident,
                 [&](u32 lanes, u64 address, const CheckedCluster::Place& place) {
                   if (maySignal && place.page->isOnHost()) cluster_.launch.noteSignalToHost();
                   if (releases || raisesFlag(site, place))
                     release(incident, lanes, address, place);
                 });
}

void Handoffs::release(const Incident& incident, u32 lanes, u64 address,
                       const CheckedCluster::Place& place) {
  History& history = incident.history;
  const auto locked = lock(place);
  if (raisesFlag(incident.site, place)) {
    if (const Clock reads = history.finishedReads(); !reads.isEmpty())
      place.page->releasedForWriting(place.offset).reads.join(reads);
  }
  for (const History::Scope scope : {History::kBlock, History::kDevice}) {
    Clock clock;
    if (scope == History::kDevice && incident.site.has(Site::kReleases)) {
      clock = history.release(incident.warp, lanes);
    } else {
      forEachLane(lanes,
                  [&](u32 lane) { history.addFenced(clock, incident.threadOf(lane), scope); });
    }
    if (clock.isEmpty()) continue;
    const bool staysInBlock =
        !place.isShared && (scope == History::kBlock || incident.site.has(Site::kBlockScope));
    (staysInBlock ? blocks_[incident.rank].released[address]
                  : place.page->releasedForWriting(place.offset).accesses)
        .join(clock);
  }
}

void Handoffs::on(OnEvents<KernelEvent::Acquire>, const Incident& incident) {
  BlockState& block = blocks_[incident.rank];
  History& history = incident.history;
  forEachAddress(
      cluster_, incident, [&](u32 lanes, u64 address, const CheckedCluster::Place& place) {
        block.polled.add(address);
        if (place.page->isOnHost())
          history.acquire(incident.warp, lanes, cluster_.checker.host.poll());
        const auto locked = lock(place);
        const Released released = place.page->released(place.offset);
        history.acquire(incident.warp, lanes, released.accesses);
        history.learnOfFinishedReads(released.reads);
        if (const auto found = block.released.find(address); found != block.released.end()) {
          history.acquire(incident.warp, lanes, found->second);
        }
      });
}

void Handoffs::on(OnEvents<KernelEvent::Fence>, const Incident& incident) {
  if (!incident.site.has(Site::kReleases)) return;
  incident.history.fence(incident.warp, incident.lanes,
                         incident.site.has(Site::kBlockScope) ? History::kBlock : History::kDevice);
}

}  // namespace hostwarp::check
