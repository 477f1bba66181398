#include "check/host_accesses.h"

#include <sys/mman.h>

#include "check/allowances.h"
#include "check/checker.h"
#include "check/conflicts.h"

namespace hostwarp::check {
namespace {

// Each guard splits a mapping, and a process may have only about 65,000 (vm.max_map_count).
constexpr size_t kMostGuards = 2048;
// A guard is dropped after this many harmless accesses, since each trap takes microseconds.
constexpr u32 kMostSteps = 4096;

u64 pageStart(u64 address) { return address / Page::kBytes * Page::kBytes; }
u64 pageEnd(u64 address) { return pageStart(address + Page::kBytes - 1); }

void allow(u64 begin, u64 end, int protection) {
  if (begin < end) mprotect(reinterpret_cast<void*>(begin), end - begin, protection);
}

bool isLive(const MemoryRegions::Pointer& region) {
  return region && !region->isFreed && region->type != MemoryRegion::Type::Internal;
}

}  // namespace

void HostAccesses::append(std::vector<Range>& ranges, const Range& range) {
  Range* last = ranges.empty() ? nullptr : &ranges.back();
  if (last && last->isWritten == range.isWritten && last->begin <= range.begin &&
      pageStart(range.begin) <= pageEnd(last->end)) {
    last->end = std::max(last->end, range.end);
  } else {
    ranges.push_back(range);
  }
}

// A system call on a protected page fails with EFAULT instead of trapping. So a long range leaves
// its first or last page unprotected if other live bytes share it: the program may be reading a
// file into them.
HostAccesses::Range HostAccesses::pagesToGuard(const Range& range) const {
  Range pages{pageStart(range.begin), pageEnd(range.end), range.isWritten};
  if (pageEnd(range.begin) >= pageStart(range.end)) return pages;
  const auto isInUse = [&](u64 address) { return isLive(checker_.regions.find(address)); };
  if (isInUse(range.begin - 1)) pages.begin = pageEnd(range.begin);
  if (isInUse(range.end)) pages.end = pageStart(range.end);
  return pages;
}

bool HostAccesses::canGuard(u64 address) const {
  const Page* page = checker_.isInWindow(address) ? checker_.shadow.pageAt(address) : nullptr;
  return page && page->tracking == Page::Tracking::AccessesOnHost;
}

void HostAccesses::onAllocated(const MemoryRegion& region) {
  if (!checker_.looksFor(FindingKind::HostRace) || !canGuard(region.begin)) return;
  hasMemory_ = true;
  if (region.type == MemoryRegion::Type::Variable) hasVariables_ = true;
}

void HostAccesses::guard(const CheckedOperation& operation, std::span<const Range> ranges) {
  if (!hasMemory_) return;
  for (const Range& range : ranges) {
    if (!canGuard(range.begin)) continue;
    const std::lock_guard lock(mutex_);
    if (!operation.key || operation.isKnownIn(hostProgress().clock())) return;
    if (!isLive(checker_.regions.find(range.begin))) continue;
    listen();
    const Guard added{&operation, pagesToGuard(range), kMostSteps};
    // The new guard replaces an identical one from earlier work in the same stream.
    std::erase_if(guards_, [&](const Guard& old) {
      return old.operation->key == operation.key && old.pages.begin == added.pages.begin &&
             old.pages.end == added.pages.end && old.pages.isWritten == range.isWritten;
    });
    if (guards_.size() == kMostGuards) return;
    guards_.push_back(added);
    protect(added.pages.begin, added.pages.end);
  }
}

// Applies the guards' protection to the pages in [begin, end).
void HostAccesses::protect(u64 begin, u64 end) const {
  for (const bool isWritten : {false, true}) {
    for (const Guard& guard : guards_) {
      if (guard.pages.isWritten == isWritten)
        allow(std::max(begin, guard.pages.begin), std::min(end, guard.pages.end),
              isWritten ? PROT_NONE : PROT_READ);
    }
  }
}

template <class Test>
void HostAccesses::dropIf(Test test) {
  const auto kept = std::ranges::partition(guards_, std::not_fn(test));
  const std::vector<Guard> dropped(kept.begin(), kept.end());
  guards_.erase(kept.begin(), kept.end());
  for (const Guard& guard : dropped) {
    allow(guard.pages.begin, guard.pages.end, PROT_READ | PROT_WRITE);
    protect(guard.pages.begin, guard.pages.end);
  }
}

void HostAccesses::forget(u64 begin, u64 end) {
  const std::lock_guard lock(mutex_);
  dropIf([&](const Guard& guard) { return guard.pages.begin < end && begin < guard.pages.end; });
}

void HostAccesses::reach(const Clock& clock) {
  hostProgress().add(clock);
  const std::lock_guard lock(mutex_);
  dropIf([&](const Guard& guard) { return guard.operation->isKnownIn(clock); });
}

void HostAccesses::reach(Clock before, const CheckedOperation& operation) {
  before.raise(operation.key, operation.number);
  reach(before);
}

Clock HostAccesses::poll() {
  ++polls_;
  return hostProgress().clock();
}

bool HostAccesses::onTouch(uintptr_t address, bool writes, bool& wantsStep) {
  if (!canGuard(address)) return false;
  // Freed memory may be unmapped, so the fault is a real one.
  if (const MemoryRegions::Pointer region = checker_.regions.nearest(address); !isLive(region))
    return false;
  const u64 start = pageStart(address);
  const bool isReported = reportIfPending(address, writes);

  const std::lock_guard lock(mutex_);
  const auto covers = [&](const Guard& guard) {
    return guard.pages.begin <= address && address < guard.pages.end;
  };
  // No guard may be left, if another host thread has waited since the fault.
  for (Guard& guard : guards_) {
    if (covers(guard)) guard.stepsLeft = isReported ? 0 : guard.stepsLeft - 1;
  }
  dropIf([](const Guard& guard) { return guard.stepsLeft == 0; });
  wantsStep = std::ranges::any_of(guards_, covers);
  if (wantsStep) openPages_.push_back(start);
  allow(start, start + Page::kBytes, PROT_READ | PROT_WRITE);
  return true;
}

void HostAccesses::onStepped() {
  const std::lock_guard lock(mutex_);
  for (const u64 page : std::exchange(openPages_, {})) protect(page, page + Page::kBytes);
}

bool HostAccesses::reportIfPending(u64 address, bool writes) {
  const Clock reached = hostProgress().clock();
  Stamp pending;
  checker_.shadow.forEachPart(address, 1, [&](const Page& page, u64, u32) {
    page.accesses.forEachAt(address % Page::kBytes, [&](Stamp access) {
      const CheckedOperation& operation = *Lease::of(access.tick()).operation;
      if (operation.key && !operation.isKnownIn(reached) && !letsHostTouch(access, writes))
        pending = access;
    });
  });
  if (!pending.bits) return false;
  const CallStack& caller = CallStack::here().kept();
  checker_.findings.report(FindingKind::HostRace, causeOf(pending), &caller, [&] {
    return Finding{FindingKind::HostRace,
                   std::string("the host ") + (writes ? "writes" : "reads") +
                       " memory without waiting for work that uses it",
                   {describeParty(pending)},
                   checker_.regions.describe(address),
                   caller};
  });
  return true;
}

}  // namespace hostwarp::check
