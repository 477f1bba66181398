#include "check/observers/async_copies.h"

#include <span>

namespace hostwarp::check {
namespace {

using abi::Completion;

constexpr size_t kMostGroupsKept = 128;  // No wait leaves half as many pending.

}  // namespace

void AsyncCopies::start(u32 rank) {
  if (rank != 0 || (warps_.empty() && mbarriers_.empty())) return;
  pages_.clear();
  hasGlobalPages_ = false;
  warps_.clear();
  mbarriers_.clear();
}

u64 AsyncCopies::keyOf(const Incident& incident, Queue queue) {
  return incident.history.blockKeys() + Operation::kFirstCopyKey + incident.warp * kQueues + queue;
}

std::array<std::vector<u32>, kWarpSize>& AsyncCopies::groupsOf(const Incident& incident) {
  return warpOf(incident).groups[incident.site.completion == Completion::BulkGroup];
}

void AsyncCopies::on(When<Event::CopyIssue>, const Incident& incident) {
  const Site& site = incident.site;
  if (site.bytes < kWordBytes) return;  // The rest of its word may be free to use.
  const bool isTarget = site.has(Site::kWrites);
  const Queue queue = site.completion == Completion::Group ? kGroups
                      : isTarget                           ? kBulkWrites
                                                           : kBulkReads;
  Mark mark{keyOf(incident, queue), ++warpOf(incident).issued, incident.siteNumber, incident.rank};
  hasGlobalPages_ |= !site.has(Site::kShared);
  forEachLane(incident.lanes, [&](u32 lane) {
    if (site.completion == Completion::Barrier) {
      Mbarrier& mbarrier = mbarriers_[incident.second(lane)];
      mark.key = mbarrier.key;
      mark.number = ++mbarrier.issued;
    }
    mark.thread = incident.threadOf(lane);
    const u64 address = incident.addressOf(lane);
    Word* words = &pages_[address / Page::kBytes][address % Page::kBytes / kWordBytes];
    for (Word& word : std::span(words, site.bytes / kWordBytes))
      (isTarget ? word.target : word.source) = mark;
  });
}

void AsyncCopies::on(When<Event::CopyCommit>, const Incident& incident) {
  const u32 issued = warpOf(incident).issued;
  auto& all = groupsOf(incident);
  forEachLane(incident.lanes, [&](u32 lane) {
    std::vector<u32>& groups = all[lane];
    if (groups.size() == kMostGroupsKept)
      groups.erase(groups.begin(), groups.begin() + kMostGroupsKept / 2);
    groups.push_back(issued);
  });
}

void AsyncCopies::on(When<Event::CopyWait>, const Incident& incident) {
  const auto& all = groupsOf(incident);
  u32 ended = 0;
  forEachLane(incident.lanes, [&](u32 lane) {
    const u64 pending = incident.first(lane);
    if (all[lane].size() > pending) ended = std::max(ended, all[lane].rbegin()[pending]);
  });
  const bool isBulk = incident.site.completion == Completion::BulkGroup;
  Clock clock;
  clock.raise(keyOf(incident, isBulk ? kBulkReads : kGroups), ended);
  if (isBulk && incident.site.has(Site::kWrites)) clock.raise(keyOf(incident, kBulkWrites), ended);
  incident.history.acquire(incident.warp, incident.lanes, clock);
}

void AsyncCopies::on(When<Event::CopyAttach>, const Incident& incident) {
  const u32 issued = warpOf(incident).issued;
  forEachLane(incident.lanes, [&](u32 lane) {
    mbarriers_[incident.first(lane)].copies.raise(keyOf(incident, kGroups), issued);
  });
}

void AsyncCopies::on(When<Event::CopyTest>, const Incident& incident) {
  for (u32 left = incident.lanes; left;) {
    const u32 address = incident.first(lowestLane(left));
    u32 lanes = 0;
    forEachLane(left, [&](u32 lane) {
      lanes |= u32{static_cast<u32>(incident.first(lane)) == address} << lane;
    });
    left &= ~lanes;
    Mbarrier& mbarrier = mbarriers_[address];
    mbarrier.copies.raise(mbarrier.key, mbarrier.issued);
    incident.history.acquire(incident.warp, lanes, mbarrier.copies);
  }
}

void AsyncCopies::on(WhenAccessed, const Incident& incident) {
  const Site& site = incident.site;
  if (pages_.empty() || (site.bounds && !hasGlobalPages_)) return;
  const bool lanesDiffer = incident.history.lanesDiffer(incident.warp);
  Mark ended;  // The last that was found to have.
  auto page = pages_.end();
  forEachLane(incident.lanes, [&](u32 lane) {
    const u64 address = incident.addressOf(lane);
    if (page == pages_.end() || page->first != address / Page::kBytes)
      page = pages_.find(address / Page::kBytes);
    if (page == pages_.end()) return;
    if (lanesDiffer) ended = {};
    const auto judge = [&](const Mark& mark) {
      if (!mark.key || (mark.key == ended.key && mark.number <= ended.number)) return;
      if (!incident.history.knows(incident.threadOf(lane), mark.key, mark.number))
        return report(incident, lane, mark);
      ended = mark;
    };
    const u32 offset = address % Page::kBytes,
              last = std::min(offset + site.bytes, Page::kBytes) - 1;
    for (u32 index = offset / kWordBytes; index <= last / kWordBytes; ++index) {
      Word& word = page->second[index];
      judge(word.target);
      if (!site.has(Site::kWrites)) continue;
      judge(word.source);
      word = {};
    }
  });
}

void AsyncCopies::report(const Incident& incident, u32 lane, const Mark& mark) {
  const Site& issue = cluster_.sites()[mark.site];
  cluster_.checker.findings.report(Kind::MissingWait, &incident.site, &issue, [&] {
    const bool isTarget = issue.has(Site::kWrites);
    const Party copy{issue.completion == Completion::Group ? "asynchronous copy" : "bulk copy",
                     &incident.history.operation(), cluster_.historyOf(mark.rank).blockKeys(),
                     mark.thread, &issue};
    return Finding{
        Kind::MissingWait,
        isTarget
            ? "a thread uses the target of an asynchronous copy that it has not waited for"
            : "a thread overwrites the source of an asynchronous copy that it has not waited for",
        {incident.party(lane, describeAccess(incident.site)), copy},
        cluster_.describe(incident.addressOf(lane))};
  });
}

}  // namespace hostwarp::check
