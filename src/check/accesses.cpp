#include "check/accesses.h"

#include <cstring>

#include "check/conflicts.h"

namespace hostwarp::check {
namespace {

using abi::Event;
using abi::Site;

u64 flagsOf(const Site& site) {
  return (site.has(Site::kWrites) ? u64{Stamp::kWrites} : 0) |
         (site.has(Site::kStrong) ? u64{Stamp::kStrong} : 0) |
         (site.has(Site::kBlockScope) ? u64{Stamp::kBlockScope} : 0);
}

template <u32 Length>
bool isRun(const u64* addresses, u64 first, u64 step) {
  if (addresses[Length - 1] != first + (Length - 1) * step) return false;
  u64 difference = 0;
  for (u32 index = 0; index < Length; ++index, first += step)
    difference |= addresses[index] ^ first;
  return difference == 0;
}

bool raisesFlag(const Site& site, const Cluster::Place& place) {
  return site.event == Event::Write && !place.isShared;
}

}  // namespace

void Accesses::start(u32 rank) {
  if (rank == blocks_.size()) blocks_.emplace_back();
  blocks_[rank] = {};
}

template <class Visit>
void Accesses::forEachGroup(const Incident& incident, Visit visit) {
  const u64 bytes = incident.site.bytes;
  const bool canBeDense =
      std::has_single_bit(bytes) && incident.addressOf(lowestLane(incident.lanes)) % bytes == 0;
  for (u32 left = incident.lanes; left;) {
    const u32 lane = lowestLane(left), neighbours = std::countr_one(left >> lane);
    u32 count = 1;
    u64 step = incident.stride;
    if (step == abi::kIrregular) {
      const u64* addresses = &incident.operands.first[lane];
      step = neighbours > 1 ? addresses[1] - addresses[0] : bytes;
      const bool isRegular = step == 0 || (step == bytes && canBeDense);
      // Blocks that are 16 wide have runs of half a warp.
      constexpr u32 kHalf = kWarpSize / 2;

      for (u32 start = 0; isRegular && start + kHalf <= neighbours &&
                          isRun<kHalf>(addresses + start, addresses[0] + start * step, step);
           start += kHalf)
        count = start + kHalf;
      while (isRegular && count < neighbours && addresses[count] == addresses[0] + count * step)
        ++count;
    } else if (step == 0 || (step == bytes && canBeDense)) {
      count = neighbours;
    }
    const Group group{incident.stride == 0 ? left : firstLanes(count) << lane,
                      incident.addressOf(lane), step != 0 && count > 1};
    left &= ~group.lanes;
    visit(group);
  }
}

void Accesses::onAccess(const Incident& incident) {
  const Stamp stamp(incident.history.now(), incident.threadOf(0), flagsOf(incident.site),
                    incident.siteNumber);
  const bool mayDefer =
      stamp.flags() == 0 && incident.site.has(Site::kShared) && cluster_.size() == 1;
  if (!mayDefer || !deferred_.defer(cluster_, incident, stamp)) enterAll(incident, stamp);
}

void Accesses::enterAll(const Incident& incident, Stamp stamp) {
  const Site& site = incident.site;
  const History& history = incident.history;
  const bool maySkip =
      stamp.flags() != Stamp::kWrites &&
      !history.leavesOpen(Relation::SameOperation, incident.warp) &&
      !(site.has(Site::kWrites) &&
        (site.event == Event::Write || site.has(Site::kReleases) || history.hasFenced()));
  forEachGroup(incident, [&](const Group& group) {
    const Cluster::Place place = cluster_.placeOf(group.address);
    const u32 bytes =
        site.bytes * (group.isDense ? std::countr_one(group.lanes >> lowestLane(group.lanes)) : 1);
    const bool addsNothing =
        maySkip && place.page && place.offset + bytes <= Page::kBytes &&
        place.page->saturation.covers(history.tagFor(stamp, cluster_.isPrivate(place)),
                                      place.offset, bytes);
    if (!addsNothing) enter(incident, group, stamp);
  });
}

void Accesses::enter(const Incident& incident, const Group& group, Stamp stamp) {
  const Site& site = incident.site;
  const Cluster::Place place = cluster_.placeOf(group.address);
  const u32 lane = lowestLane(group.lanes), room = Page::kBytes - place.offset;
  const u32 laneShift = std::countr_zero(site.bytes);
  u32 lanes = group.lanes;
  u32 bytes = group.isDense ? std::countr_one(lanes >> lane) << laneShift : site.bytes;
  if (bytes > room) [[unlikely]] {
    bytes = room;
    const u32 fitting = group.isDense ? firstLanes(std::max(room >> laneShift, 1U)) << lane : lanes;
    if (lanes & ~fitting) {
      enter(incident, {lanes & ~fitting, incident.addressOf(lowestLane(lanes & ~fitting)), true},
            stamp);
    }
    lanes &= fitting;
  }
  if (!place.page) return;
  Page& page = *place.page;
  const auto locked = lock(place);
  const auto offsetOf = [&](u32 other) {
    return place.offset + (group.isDense ? (other - lane) << laneShift : 0);
  };

  const bool isPrivate = cluster_.isPrivate(place);
  if (isPrivate && site.has(Site::kWrites)) {
    deferred_.beforeWrite(incident.history, [&](const engine::WarpEvent& read, Stamp earlier) {
      enterAll(cluster_.incidentOf(read), earlier);
    });
  }
  const auto record = [&](u32 first) {
    const Run run{place.offset, bytes, group.isDense ? laneShift : Run::kOneThread,
                  stamp.plusLanes(first)};
    recordRun(page, run, incident.history, isPrivate, conflicts_);
  };
  record(lane);
  if (const u32 others = group.isDense ? 0 : lanes & (lanes - 1)) {
    // Unless lanes differ in what they write or are ordered after, two stand for all.
    bool differ = incident.history.lanesDiffer(incident.warp);
    if (site.has(Site::kTellsValue))
      forEachLane(others,
                  [&](u32 one) { differ |= incident.second(one) != incident.second(lane); });
    forEachLane(differ ? others : std::bit_floor(others), record);
  }
  if (!conflicts_.empty()) [[unlikely]] {
    std::erase_if(conflicts_, [&](const Conflict& conflict) {
      return writesSameValue(incident, lanes, conflict);
    });
    reportConflicts(incident, group.address - place.offset);
  }

  if (page.mayBeUndefined() && !page.isDefined(place.offset, bytes)) {
    if (site.event != Event::Write && !site.has(Site::kOverwrites)) {
      forEachLane(lanes, [&](u32 one) { undefined_.onRead(incident, one, page, offsetOf(one)); });
    }
    if (site.has(Site::kWrites)) page.define(place.offset, bytes);
  }

  if (site.has(Site::kWrites) && site.has(Site::kStrong) &&
      (site.has(Site::kReleases) || incident.history.hasFenced() || raisesFlag(site, place))) {
    if (!group.isDense) return release(incident, lanes, group.address, place);
    forEachLane(lanes, [&](u32 one) {
      release(incident, 1U << one, incident.addressOf(one), {&page, offsetOf(one), place.isShared});
    });
  }
}

// It comes before the write itself, and an acquire after its read, so whoever sees the value gets
// the clock.
void Accesses::release(const Incident& incident, u32 lanes, u64 address,
                       const Cluster::Place& place) {
  History& history = incident.history;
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

// Every such read acquires, with or without a fence after it, as the GPU's reads in effect do.
void Accesses::onAcquire(const Incident& incident) {
  BlockState& block = blocks_[incident.rank];
  const auto acquire = [&](u32 lanes, u64 address) {
    const Cluster::Place place = cluster_.placeOf(address);
    if (!place.page) return;
    if (std::ranges::find(block.polled, address) == block.polled.end()) {
      block.polled[block.polls++ % block.polled.size()] = address;
    }
    const auto locked = lock(place);
    const Released released = place.page->released(place.offset);
    incident.history.acquire(incident.warp, lanes, released.accesses);
    incident.history.learnOfFinishedReads(released.reads);
    if (const auto found = block.released.find(address); found != block.released.end()) {
      incident.history.acquire(incident.warp, lanes, found->second);
    }
  };
  forEachGroup(incident, [&](const Group& group) {
    if (!group.isDense) return acquire(group.lanes, group.address);
    forEachLane(group.lanes, [&](u32 lane) { acquire(1U << lane, incident.addressOf(lane)); });
  });
}

void Accesses::onFence(const Incident& incident) {
  incident.history.fence(incident.warp, incident.lanes,
                         incident.site.has(Site::kBlockScope) ? History::kBlock : History::kDevice);
}

void Accesses::onFree(const Incident& incident, u32 lane, const Region& region) {
  const Stamp stamp(incident.history.now(), incident.threadOf(lane), Stamp::kWrites,
                    incident.siteNumber);
  cluster_.checker.shadow.forEachPart(region.begin, region.bytes,
                                      [&](Page& page, u64 start, u32 length) {
                                        const u32 offset = start % Page::kBytes;
                                        recordRun(page, {offset, length, Run::kOneThread, stamp},
                                                  incident.history, false, conflicts_);
                                        reportConflicts(incident, start - offset);
                                        page.define(offset, length);
                                      });
}

// Like lanes that all store the sum that they have shuffled together. Only a block's own writes are
// judged by their values, since another block's may not have reached memory yet.
bool Accesses::writesSameValue(const Incident& incident, u32 lanes,
                               const Conflict& conflict) const {
  const Stamp earlier = conflict.earlier, later = conflict.later;
  if (!incident.site.has(Site::kTellsValue) || earlier.flags() != Stamp::kWrites ||
      conflict.relation > Relation::SameBlock)
    return false;
  const u32 lane = later.thread() % kWarpSize, other = earlier.thread() % kWarpSize;
  if (((earlier.bits ^ later.bits) & ~Stamp::kLaneBits) == 0 && (incident.lanes >> other & 1) &&
      incident.addressOf(other) == incident.addressOf(lane))
    return incident.second(other) == incident.second(lane);
  bool isSame = cluster_.isShared(incident.addressOf(lane));
  forEachLane(lanes, [&](u32 one) {
    const u64 value = incident.second(one);
    isSame = isSame && std::memcmp(cluster_.bytesAt(incident.addressOf(one)), &value,
                                   incident.site.bytes) == 0;
  });
  return isSame;
}

// Whoever has seen that a counter is complete may read it, or reset it, with a plain access.
bool Accesses::isSettledByPolling(u32 rank, const Conflict& conflict, u64 address) const {
  const auto& polled = blocks_[rank].polled;
  return conflict.earlier.has(Stamp::kStrong) && !conflict.later.has(Stamp::kStrong) &&
         conflict.relation != Relation::OtherOperation &&
         (conflict.later.has(Stamp::kWrites) || conflict.relation > Relation::SameBlock) &&
         std::ranges::any_of(polled, [&](u64 start) { return address - start < sizeof(u64); });
}

void Accesses::reportConflicts(const Incident& incident, u64 pageAddress) {
  for (const Conflict& conflict : conflicts_) {
    const u64 address = pageAddress + conflict.offset;
    if (isSettledByPolling(incident.rank, conflict, address)) continue;
    const bool isReported = reportConflict(cluster_.checker.findings, conflict,
                                           [&] { return cluster_.describe(address); });
    if (isReported && conflict.relation <= Relation::SameBlock) {
      barriers_.noteRace(incident.rank, conflict.earlier.thread(), conflict.later.thread());
    }
  }
  conflicts_.clear();
}

}  // namespace hostwarp::check
