#include "check/launch.h"

#include <set>
#include <span>

#include "check/observers/observers.h"

namespace hostwarp::check {
namespace {

using abi::KernelEvent;
using abi::Site;

std::span<const Site> sitesOf(const abi::LoadedKernel& kernel) {
  return {kernel.sites, kernel.siteCount};
}

bool mayBeGlobal(const Site& site) { return !site.has(Site::kShared) && !site.object; }

}  // namespace

KernelTraits::KernelTraits(const abi::LoadedKernel& kernel) {
  for (const Site& site : sitesOf(kernel)) {
    hasCopies |= site.event == KernelEvent::CopyIssue || site.has(Site::kBulk);
    if (!mayBeGlobal(site)) continue;
    hasFence |= site.event == KernelEvent::Fence && !site.has(Site::kBlockScope);
    ordersOtherLaunches |=
        hasFence || (site.event != KernelEvent::Fence && site.has(Site::kReleases)) ||
        site.has(Site::kHostScope) || (site.event == KernelEvent::Write && site.has(Site::kStrong));
    pollsWithoutAcquiring |= site.event == KernelEvent::Acquire && !site.has(Site::kAcquires);
  }
}

CheckedLaunch::CheckedLaunch(Checker& checker, const abi::LoadedKernel& kernel, std::string name,
                             size_t parameterBytes)
    : checker_(checker),
      kernel_(kernel),
      traits_(kernel),
      name_(std::move(name)),
      bounds_(kernel.symbolCount + parameterBytes / sizeof(u64)) {}

void CheckedLaunch::start(const abi::Launch& launch, bool mayStartEarly) {
  operation_ = &CheckedOperation::begin(
      {CheckedOperation::Type::Kernel, nullptr, kernel_.sites, launch.grid, launch.block}, name_,
      mayStartEarly);
  before_ = Turn::clockOfCurrent();
  const auto* parameters = static_cast<const u64*>(launch.parameters);
  for (size_t number = 0; number < bounds_.size(); ++number) {
    const MemoryRegions::Pointer region = checker_.regions.find(
        number < kernel_.symbolCount ? launch.symbols[number]
                                     : parameters[number - kernel_.symbolCount]);
    // The kernel itself may free a block of the device heap.
    if (region && !region->isFreed && region->type != MemoryRegion::Type::DeviceHeap) {
      bounds_[number] = {region->begin, region->bytes};
    }
  }
  // Input marks record no thread, so they cannot be used if a thread's release may order them.
  if (checker_.hasShadow() && !traits_.ordersOtherLaunches) findInputs();
}

void CheckedLaunch::findInputs() {
  const auto arrayOf = [&](const Site& site) {
    return site.bounds ? bounds_[site.bounds - 1].begin : 0;
  };
  std::set<u64> written;
  for (const Site& site : sitesOf(kernel_)) {
    if ((site.event == KernelEvent::Write || site.event == KernelEvent::Update) &&
        mayBeGlobal(site))
      written.insert(arrayOf(site));
  }
  if (written.contains(0)) return;  // A write to an unknown array could alias any input.
  readsInput_.resize(std::min(kernel_.siteCount, InputMarks::kSites));
  for (size_t number = 0; number < readsInput_.size(); ++number) {
    const Site& site = kernel_.sites[number];
    if (site.event != KernelEvent::Read || site.has(Site::kStrong) ||
        !std::has_single_bit(site.bytes) || !arrayOf(site) || written.contains(arrayOf(site)))
      continue;
    readsInput_[number] = true;
    inputShift_ = std::min<unsigned>(inputShift_, std::countr_zero(site.bytes));
  }
}

std::unique_ptr<engine::Observer> CheckedLaunch::makeObserver() { return makeObservers(*this); }

void CheckedLaunch::noteUse(Page& page, u64 address, u32 bytes, bool writes) {
  const uint16_t begin = address % Page::kBytes, end = begin + bytes;
  Page::Use& use = page.use;
  if (use.operation == operation_) {
    use = {operation_, std::min(use.begin, begin), std::max(use.end, end), use.writes || writes};
    return;
  }
  use = {operation_, begin, end, writes};
  const std::lock_guard lock(mutex_);
  pagesOnHost_.push_back(address - begin);
}

void CheckedLaunch::noteSignalToHost() {
  if (hasSignalledHost_.load()) return;
  checker_.host.reach(before_, *operation_);
  hasSignalledHost_ = true;
}

void CheckedLaunch::end() {
  std::ranges::sort(pagesOnHost_);
  const auto repeats = std::ranges::unique(pagesOnHost_);
  pagesOnHost_.erase(repeats.begin(), repeats.end());
  std::vector<HostAccesses::Range> ranges;
  for (const u64 address : pagesOnHost_) {
    checker_.shadow.forEachPart(address, Page::kBytes, [&](const Page& page, u64, u32) {
      // If another launch has since overwritten `page.use`, assume that all of it was written.
      const Page::Use use =
          page.use.operation == operation_ ? page.use : Page::Use{nullptr, 0, Page::kBytes, true};
      HostAccesses::append(ranges, {address + use.begin, address + use.end, use.writes});
    });
  }
  checker_.host.guard(*operation_, ranges);
}

}  // namespace hostwarp::check
