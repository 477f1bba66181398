#include "core/memory/allocation.h"

#include "check/checker.h"
#include "core/handles.h"
#include "core/memory/checking.h"

namespace hostwarp::core {
namespace {

// A page that two registrations share is writable if either is.
void append(Allocations::HostRanges& pages, abi::HostRange range) {
  if (!pages.empty() && range.begin < pages.back().end) {
    if (range.isWritable && !pages.back().isWritable) {
      pages.back().end = range.begin;
    } else {
      range.begin = pages.back().end;
    }
  }
  if (range.begin < range.end) pages.push_back(range);
}

}  // namespace

Allocation::Allocation(MemoryKind kind, Range range, int device)
    : kind(kind), range(range), device(device), id(newId()) {}

bool Allocations::add(std::shared_ptr<Allocation> allocation) {
  const Range range = allocation->range;
  const std::lock_guard lock(mutex_);
  const auto next = byBegin_.lower_bound(range.begin);
  if (next != byBegin_.end() && next->first < range.end()) return false;
  if (next != byBegin_.begin() && std::prev(next)->second->range.end() > range.begin) return false;
  countRegistration(*allocation, /*added=*/true);
  noteAllocated(*allocation);
  byBegin_.emplace_hint(next, range.begin, std::move(allocation));
  return true;
}

bool Allocations::remove(const Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  const auto entry = byBegin_.find(allocation.range.begin);
  if (entry == byBegin_.end() || entry->second.get() != &allocation) return false;
  countRegistration(allocation, /*added=*/false);
  noteFreed(allocation);
  byBegin_.erase(entry);
  return true;
}

void Allocations::removeAllOf(const Context& context) {
  const std::lock_guard lock(mutex_);
  std::erase_if(byBegin_, [&](const Map::value_type& entry) {
    if (entry.second->context.lock().get() != &context) return false;
    countRegistration(*entry.second, /*added=*/false);
    if (checker()) checker()->reportLeak(entry.first);
    noteFreed(*entry.second);
    return true;
  });
}

Allocations::Map::const_iterator Allocations::holderOf(Address address) const {
  auto entry = byBegin_.upper_bound(address);
  if (entry == byBegin_.begin()) return byBegin_.end();
  --entry;
  return entry->second->range.contains(address) ? entry : byBegin_.end();
}

std::shared_ptr<Allocation> Allocations::find(Address address) const {
  const std::lock_guard lock(mutex_);
  const auto entry = holderOf(address);
  return entry == byBegin_.end() ? nullptr : entry->second;
}

std::shared_ptr<Allocation> Allocations::findToFree(Address address) const {
  std::shared_ptr<Allocation> allocation = find(address);
  if (!allocation && checker()) checker()->onBadFree(address);
  return allocation;
}

std::shared_ptr<Allocation> Allocations::findForAccess(Range range, AccessRights access) const {
  require(range.begin != 0 && range.end() >= range.begin);
  const std::lock_guard lock(mutex_);
  const auto requireInside = [&](bool isInside) {
    if (!isInside && checker()) checker()->onBadTransfer(range.begin, range.size);
    require(isInside);
  };
  const auto first = holderOf(range.begin);
  if (first == byBegin_.end()) {
    requireInside(!window().contains(range.begin));
    return nullptr;
  }
  // A range may span several allocations only if they are adjacent mappings.
  for (auto entry = first;;) {
    const Allocation& part = *entry->second;
    require(part.copyAccess >= access);
    if (range.end() <= part.range.end()) return first->second;
    ++entry;
    requireInside(part.kind == MemoryKind::Mapped && entry != byBegin_.end() &&
                  entry->first == part.range.end() && entry->second->kind == MemoryKind::Mapped);
  }
}

void Allocations::countRegistration(const Allocation& allocation, bool added) {
  if (allocation.kind != MemoryKind::Registered) return;
  if (added) {
    registered_[allocation.range.begin] = {allocation.range.begin / kPageBytes * kPageBytes,
                                           roundUp(allocation.range.end(), kPageBytes),
                                           allocation.copyAccess == AccessRights::ReadWrite};
  } else {
    registered_.erase(allocation.range.begin);
  }
  anyRegistered_ = !registered_.empty();
  registeredPages_ = nullptr;
}

std::shared_ptr<const Allocations::HostRanges> Allocations::registeredPages() {
  if (!anyRegistered_) return nullptr;
  const std::lock_guard lock(mutex_);
  if (registeredPages_ || registered_.empty()) return registeredPages_;
  HostRanges pages;
  for (const auto& [begin, range] : registered_) append(pages, range);
  return registeredPages_ = std::make_shared<HostRanges>(std::move(pages));
}

Allocations& allocations() { return immortal<Allocations>(); }

}  // namespace hostwarp::core
