#include "check/observers/accesses.h"

#include "check/allowances.h"
#include "check/conflicts.h"

namespace hostwarp::check {

Accesses::Route Accesses::routeFor(u32 number) const {
  const Site& site = cluster_.sites()[number];
  if (site.has(Site::kStrong)) return Route::General;
  if (cluster_.launch.readsInput(number)) return Route::Input;
  const bool isWord = site.bytes == kWordBytes, writes = site.has(Site::kWrites);
  if (!site.has(Site::kShared))
    return !isWord ? Route::General : writes ? Route::WordWrite : Route::WordRead;
  if (cluster_.size() > 1) return Route::General;
  return !writes ? Route::Deferred : isWord ? Route::SharedWordWrite : Route::General;
}

void Accesses::on(WhenAccessed, const Incident& incident) {
  switch (routeFor(incident.siteNumber)) {
    case Route::Input:
      return take<Route::Input>(incident);
    case Route::Deferred:
      return take<Route::Deferred>(incident);
    case Route::SharedWordWrite:
      return take<Route::SharedWordWrite>(incident);
    case Route::WordRead:
      return take<Route::WordRead>(incident);
    case Route::WordWrite:
      return take<Route::WordWrite>(incident);
    case Route::General:
    case Route::Count:
      return take<Route::General>(incident);
  }
}

// Returns the lanes whose pages cannot be marked.
u32 Accesses::markInputs(Incident incident, u32 lanes) {
  const u32 bytes = incident.site.bytes;
  u32 refused = 0;
  u64 pageNumber = 0;
  InputMarks* marks = nullptr;
  forEachLane(lanes, [&](u32 lane) {
    // Align the address: a misaligned access faults later, but must not mark beyond its page.
    const u64 address = incident.first(lane) & -u64{bytes};
    if (std::exchange(pageNumber, address >> Page::kShift) != address >> Page::kShift) {
      marks = marksAt(incident.history, address);
      if (Page* page = marks ? nullptr : cluster_.checker.shadow.pageAt(address)) {
        const std::lock_guard lock(*page);
        marks = page->openAsInput(incident.history, cluster_.launch.inputShift());
      }
    }
    if (marks) {
      marks->mark(address % Page::kBytes, bytes, incident.siteNumber);
    } else {
      refused |= 1U << lane;
    }
  });
  return refused;
}

void Accesses::enterDeferred(const engine::WarpEvent& read, Stamp stamp) {
  const Incident incident = cluster_.incidentOf(read);
  if (incident.site.bytes != kWordBytes) return enterLanes(incident, incident.lanes, stamp);
  listWords<true, false>(incident, stamp);
}

// The lanes whose words are not yet saturated. For scattered words of a block's own shared memory,
// as in a histogram.
u32 Accesses::lanesThatAddNews(const Incident& incident, u32 lanes, Stamp stamp) const {
  const u64 tag = incident.history.tagFor(stamp, /*isPrivate=*/true);
  u32 news = 0;
  forEachLane(lanes, [&](u32 lane) {
    const u32 address = incident.operands.first[lane];
    const Page* page = cluster_.sharedPageAt(address);
    if (!page || !page->saturation.coversWord(tag, address % Page::kBytes)) news |= 1U << lane;
  });
  return news;
}

void Accesses::enterLanes(Incident incident, u32 lanes, Stamp stamp) {
  const Site& site = incident.site;
  const History& history = incident.history;
  const bool maySkip = stamp.flags() != Stamp::kWrites && !site.has(Site::kReadOnly) &&
                       !history.leavesOpen(Relation::SameOperation, incident.warp);
  Incident part = incident;
  part.lanes = lanes;
  if (maySkip && incident.rows.isListed() && site.has(Site::kShared) && site.bytes == kWordBytes &&
      cluster_.size() == 1)
    part.lanes = lanesThatAddNews(incident, lanes, stamp);
  if (!part.lanes) return;
  forEachGroup(part, [&](const LaneGroup& group) {
    const CheckedCluster::Place place = cluster_.placeOf(group.address);
    const u32 bytes = group.span(site);
    const bool addsNothing =
        maySkip && place.page && place.offset + bytes <= Page::kBytes &&
        place.page->saturation.covers(history.tagFor(stamp, cluster_.isPrivate(place)),
                                      place.offset, bytes);
    if (!addsNothing) enter(incident, group, place, stamp);
  });
}

void Accesses::enter(const Incident& incident, const LaneGroup& whole,
                     const CheckedCluster::Place& place, Stamp stamp) {
  const Site& site = incident.site;
  const u32 lane = lowestLane(whole.lanes), room = Page::kBytes - place.offset;
  const u32 laneShift = std::countr_zero(site.bytes);
  LaneGroup group = whole;
  if (group.isDense && group.span(site) > room) [[unlikely]] {
    group.lanes &= firstLanes(room >> laneShift) << lane;
    const u32 others = whole.lanes & ~group.lanes;
    const u64 address = incident.addressOf(lowestLane(others));
    enter(incident, {others, address, true}, cluster_.placeOf(address), stamp);
  }
  if (!place.page) return;
  Page& page = *place.page;
  const u32 lanes = group.lanes, bytes = std::min(group.span(site), room);
  const auto locked = lock(place);

  const bool isPrivate = cluster_.isPrivate(place);
  if (isPrivate && site.has(Site::kWrites)) enterDeferredBeforeWrite(incident);
  const u32 gaps = group.isDense ? (firstLanes(highestLane(lanes) + 1) & ~lanes) >> lane : 0;
  const auto record = [&](u32 first) {
    const AccessRun run{
        place.offset,           bytes, group.isDense ? laneShift : AccessRun::kOneThread,
        stamp.plusLanes(first), gaps,  site.has(Site::kReadOnly)};
    recordRun(page, run, incident.history, isPrivate, conflicts_);
  };
  record(lane);
  if (const u32 others = group.isDense ? 0 : lanes & (lanes - 1)) {
    // The lanes share an address. Recording two is enough, unless their values or clocks differ.
    bool differ = incident.history.lanesDiffer(incident.warp);
    if (site.has(Site::kTellsValue))
      forEachLane(others,
                  [&](u32 one) { differ |= incident.second(one) != incident.second(lane); });
    forEachLane(differ ? others : std::bit_floor(others), record);
  }
  if (!conflicts_.empty()) [[unlikely]]
    reportConflicts(incident, lanes, group.address - place.offset);
  if (page.mayBeUndefined() && !page.isDefined(place.offset, bytes))
    trackDefinedness(incident, group, place, bytes);
  if (page.isOnHost()) cluster_.launch.noteUse(page, group.address, bytes, site.has(Site::kWrites));
}

void Accesses::trackDefinedness(const Incident& incident, const LaneGroup& group,
                                const CheckedCluster::Place& place, u32 bytes) {
  const Site& site = incident.site;
  const auto offsetOf = [&](u32 lane) {
    return place.offset + (group.isDense ? (lane - lowestLane(group.lanes)) * site.bytes : 0);
  };
  if (site.event != KernelEvent::Write && !site.has(Site::kOverwrites)) {
    forEachLane(group.lanes,
                [&](u32 lane) { undefined_.onRead(incident, lane, *place.page, offsetOf(lane)); });
  }
  if (!site.has(Site::kWrites)) return;
  if (!group.isDense) return place.page->define(place.offset, bytes);
  forEachStretch(group.lanes, [&](u32 lane, u32 count) {
    place.page->define(offsetOf(lane), count * site.bytes);
  });
}

void Accesses::on(const Incident& incident, ByteRange range) {
  const bool writes = incident.site.has(Site::kWrites);
  const Stamp stamp = stampOf(incident).plusLanes(lowestLane(incident.lanes));
  cluster_.forEachPlace(range, [&](const CheckedCluster::Place& place, ByteRange part) {
    const bool isPrivate = cluster_.isPrivate(place);
    if (isPrivate && writes) enterDeferredBeforeWrite(incident);
    const auto locked = lock(place);
    const auto bytes = static_cast<u32>(part.bytes);
    recordRun(*place.page, {place.offset, bytes, AccessRun::kOneThread, stamp}, incident.history,
              isPrivate, conflicts_);
    reportConflicts(incident, incident.lanes, part.address - place.offset);
    if (place.page->isOnHost()) cluster_.launch.noteUse(*place.page, part.address, bytes, writes);
  });
  if (writes) deferred_.forgetDefined();
}

void Accesses::free(const Incident& incident, u32 lane, const MemoryRegion& region) {
  const Stamp stamp(incident.history.now(), incident.threadOf(lane), Stamp::kWrites,
                    incident.siteNumber);
  cluster_.checker.shadow.forEachPart(
      region.begin, region.bytes, [&](Page& page, u64 start, u32 length) {
        const u32 offset = start % Page::kBytes;
        recordRun(page, {offset, length, AccessRun::kOneThread, stamp}, incident.history, false,
                  conflicts_);
        reportConflicts(incident, 1U << lane, start - offset);
        page.define(offset, length);
      });
}

void Accesses::reportConflicts(const Incident& incident, u32 lanes, u64 pageAddress) {
  for (const Conflict& conflict : conflicts_) {
    const u64 address = pageAddress + conflict.offset;
    if (storesSameValue(cluster_, incident, lanes, conflict) ||
        isSettledByPolling(handoffs_.polledBy(incident.rank), conflict, address))
      continue;
    const bool isReported = reportConflict(cluster_.checker.findings, conflict,
                                           [&] { return cluster_.describe(address); });
    if (isReported &&
        (conflict.relation == Relation::SameWarp || conflict.relation == Relation::SameBlock)) {
      barriers_.noteRace(incident.rank, conflict.earlier.thread(), conflict.later.thread());
    }
  }
  conflicts_.clear();
}

}  // namespace hostwarp::check
