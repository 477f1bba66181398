#include "check/observers/async_copies.h"

namespace hostwarp::check {
namespace {

using abi::Completion;

constexpr size_t kMostGroupsKept = 128;  // A wait never leaves half as many groups pending.

}  // namespace

void AsyncCopies::start(u32 rank) {
  if (rank != 0 || (warps_.empty() && mbarriers_.empty())) return;
  pages_.clear();
  latestPage_ = {};
  hasGlobalPages_ = false;
  warps_.clear();
  mbarriers_.clear();
}

AsyncCopies::Queue AsyncCopies::queueOf(Completion completion, bool isTarget) {
  if (completion == Completion::Group) return kGroups;
  if (completion == Completion::MatrixGroup) return kMatrixReads;
  return isTarget ? kBulkWrites : kBulkReads;
}

u64 AsyncCopies::keyOf(const Incident& incident, Queue queue) {
  return incident.history.blockKeys() + CheckedOperation::kFirstCopyKey + incident.warp * kQueues +
         queue;
}

std::array<std::vector<u32>, kWarpSize>& AsyncCopies::groupsOf(const Incident& incident) {
  return warpOf(incident).groups[static_cast<size_t>(incident.site.completion)];
}

// Visits each word that the range overlaps.
template <class Visit>
void AsyncCopies::forEachWord(ByteRange range, bool addsPages, Visit visit) {
  const u64 end = range.address + range.bytes;
  for (u64 address = range.address; address < end;) {
    const u64 number = address / Page::kBytes, stop = std::min(end, (number + 1) * Page::kBytes);
    if (latestPage_.first != number || (addsPages && !latestPage_.second)) {
      const auto page = addsPages ? pages_.try_emplace(number).first : pages_.find(number);
      latestPage_ = {number, page == pages_.end() ? nullptr : &page->second};
    }
    if (Words* words = latestPage_.second) {
      for (u64 word = address / kWordBytes; word * kWordBytes < stop; ++word)
        visit((*words)[word % words->size()]);
    }
    address = stop;
  }
}

AsyncCopies::Mark AsyncCopies::newMark(const Incident& incident) {
  const Queue queue = queueOf(incident.site.completion, incident.site.has(Site::kWrites));
  hasGlobalPages_ |= !incident.site.has(Site::kShared);
  return {keyOf(incident, queue), ++warpOf(incident).issued, incident.siteNumber, incident.rank};
}

void AsyncCopies::place(const Incident& incident, u32 lane, ByteRange range, Mark mark,
                        u32 mbarrier) {
  if (incident.site.completion == Completion::Barrier) {
    Mbarrier& counter = mbarriers_[mbarrier];
    mark.key = counter.key;
    mark.number = ++counter.issued;
  }
  mark.thread = incident.threadOf(lane);
  // Mark whole words only: the program may use the rest of a partly copied word.
  const u64 begin = (range.address + kWordBytes - 1) & -u64{kWordBytes},
            end = (range.address + range.bytes) & -u64{kWordBytes};
  Mark Word::* const role = incident.site.has(Site::kWrites) ? &Word::target : &Word::source;
  if (begin < end) forEachWord({begin, end - begin}, true, [&](Word& word) { word.*role = mark; });
}

void AsyncCopies::on(OnEvents<KernelEvent::CopyIssue>, const Incident& incident) {
  const Mark mark = newMark(incident);
  forEachLane(incident.lanes, [&](u32 lane) {
    place(incident, lane, {incident.addressOf(lane), incident.site.bytes}, mark,
          incident.second(lane));
  });
}

void AsyncCopies::hold(const Incident& incident, ByteRange range, u32 mbarrier) {
  place(incident, lowestLane(incident.lanes), range, newMark(incident), mbarrier);
}

void AsyncCopies::on(OnEvents<KernelEvent::CopyCommit>, const Incident& incident) {
  const u32 issued = warpOf(incident).issued;
  auto& all = groupsOf(incident);
  forEachLane(incident.lanes, [&](u32 lane) {
    std::vector<u32>& groups = all[lane];
    if (groups.size() == kMostGroupsKept)
      groups.erase(groups.begin(), groups.begin() + kMostGroupsKept / 2);
    groups.push_back(issued);
  });
}

void AsyncCopies::on(OnEvents<KernelEvent::CopyWait>, const Incident& incident) {
  const auto& all = groupsOf(incident);
  u32 ended = 0;
  forEachLane(incident.lanes, [&](u32 lane) {
    const u64 pending = incident.first(lane);
    if (all[lane].size() > pending) ended = std::max(ended, all[lane].rbegin()[pending]);
  });
  Clock clock;
  for (const bool isTarget : {false, incident.site.has(Site::kWrites)})
    clock.raise(keyOf(incident, queueOf(incident.site.completion, isTarget)), ended);
  incident.history.acquire(incident.warp, incident.lanes, clock);
}

void AsyncCopies::on(OnEvents<KernelEvent::CopyAttach>, const Incident& incident) {
  const u32 issued = warpOf(incident).issued;
  forEachLane(incident.lanes, [&](u32 lane) {
    mbarriers_[incident.first(lane)].copies.raise(keyOf(incident, kGroups), issued);
  });
}

void AsyncCopies::on(OnEvents<KernelEvent::CopyTest>, const Incident& incident) {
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
  if (pages_.empty() || (incident.site.bounds && !hasGlobalPages_)) return;
  const bool lanesDiffer = incident.history.lanesDiffer(incident.warp);
  Mark ended;
  forEachLane(incident.lanes, [&](u32 lane) {
    if (lanesDiffer) ended = {};
    judge(incident, lane, {incident.addressOf(lane), incident.site.bytes}, ended);
  });
}

void AsyncCopies::on(const Incident& incident, ByteRange range) {
  Mark ended;
  judge(incident, lowestLane(incident.lanes), range, ended);
}

// Reports the pending copies that the access collides with. `ended` caches the last copy that the
// lane was found to have waited for.
void AsyncCopies::judge(const Incident& incident, u32 lane, ByteRange range, Mark& ended) {
  Mark reported;
  const auto requireEnded = [&](const Mark& mark) {
    if (!mark.key || (mark.key == ended.key && mark.number <= ended.number)) return;
    if (incident.history.knows(incident.threadOf(lane), mark.key, mark.number)) {
      ended = mark;
    } else if (std::exchange(reported, mark).key != mark.key) {
      report(incident, lane, mark);
    }
  };
  forEachWord(range, false, [&](Word& word) {
    requireEnded(word.target);
    if (!incident.site.has(Site::kWrites)) return;
    requireEnded(word.source);
    word = {};
  });
}

void AsyncCopies::report(const Incident& incident, u32 lane, const Mark& mark) {
  const Site& issue = cluster_.sites()[mark.site];
  cluster_.checker.findings.report(FindingKind::MissingWait, &incident.site, &issue, [&] {
    const bool isTarget = issue.has(Site::kWrites);
    const bool isProduct = issue.completion == Completion::MatrixGroup;
    const Party copy{isProduct                               ? "wgmma"
                     : issue.completion == Completion::Group ? "asynchronous copy"
                                                             : "bulk copy",
                     &incident.history.operation(), cluster_.historyOf(mark.rank).blockKeys(),
                     mark.thread, &issue};
    return Finding{
        FindingKind::MissingWait,
        isProduct ? "a thread overwrites an operand of a wgmma that it has not waited for"
        : isTarget
            ? "a thread uses the target of an asynchronous copy that it has not waited for"
            : "a thread overwrites the source of an asynchronous copy that it has not waited for",
        {incident.party(lane, describeAccess(incident.site)), copy},
        cluster_.describe(incident.addressOf(lane))};
  });
}

}  // namespace hostwarp::check
