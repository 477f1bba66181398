#include "core/memory/managed_advice.h"

#include "core/memory/window.h"

namespace hostwarp::core {
namespace {

CUmemLocation ifSame(CUmemLocation a, CUmemLocation b) {
  return a.type == b.type && a.id == b.id ? a : CUmemLocation{};
}

}  // namespace

ManagedAdvice::Runs::iterator ManagedAdvice::splitAt(Address address) {
  return runs_.try_emplace(address, std::prev(runs_.upper_bound(address))->second).first;
}

void ManagedAdvice::change(Range range, const std::function<void(PageAdvice&)>& edit) {
  const std::lock_guard lock(mutex_);
  const auto end = splitAt(roundUp(range.end(), kPageBytes));
  for (auto run = splitAt(range.begin / kPageBytes * kPageBytes); run != end; ++run)
    edit(run->second);
}

PageAdvice ManagedAdvice::common(Range range) const {
  const std::lock_guard lock(mutex_);
  auto run = std::prev(runs_.upper_bound(range.begin));
  PageAdvice all = run->second;
  for (++run; run != runs_.end() && run->first < range.end(); ++run) {
    const PageAdvice& pages = run->second;
    all.readMostly &= pages.readMostly;
    all.preferred = ifSame(all.preferred, pages.preferred);
    all.lastPrefetch = ifSame(all.lastPrefetch, pages.lastPrefetch);
    all.accessedBy &= pages.accessedBy;
    all.accessedByHost &= pages.accessedByHost;
  }
  return all;
}

}  // namespace hostwarp::core
