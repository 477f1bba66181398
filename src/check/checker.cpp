#include "check/checker.h"

#include "check/transfer.h"

namespace hostwarp::check {
namespace {

using Type = MemoryRegion::Type;

// Rounding up to whole words avoids byte-sized shadow cells. It is safe, as a gap follows each
// block.
u64 inWords(u64 bytes) { return (bytes + 3) / 4 * 4; }

}  // namespace

Checker::Checker(CheckOptions options, u64 windowBegin, u64 windowBytes)
    : options_(std::move(options)), windowBegin_(windowBegin), windowBytes_(windowBytes) {}

void Checker::onBlockTaken(u64 begin, u64 bytes, bool isVisibleToHost) {
  regions.add(std::make_shared<MemoryRegion>(Type::Internal, begin, bytes));
  if (!hasShadow()) return;
  shadow.track(
      begin, bytes,
      isVisibleToHost ? Page::Tracking::AccessesOnHost : Page::Tracking::AccessesAndDefinedness);
  shadow.reset(begin, inWords(bytes));
}

void Checker::onAllocated(MemoryRegions::Pointer region) {
  if (hasShadow() && region->type != Type::Variable) {
    if (region->joinsOthers()) {
      shadow.track(region->begin, region->bytes,
                   region->type == Type::Registered ? Page::Tracking::AccessesOnHost
                                                    : Page::Tracking::Accesses);
    }
    shadow.reset(region->begin, region->joinsOthers() ? region->bytes : inWords(region->bytes));
    shadow.undefine(region->begin, region->bytes);
  }
  host.onAllocated(*region);
  regions.add(std::move(region));
}

void Checker::onShared(u64 begin, u64 bytes) {
  if (!hasShadow()) return;
  shadow.track(begin, bytes, Page::Tracking::AccessesShared);
  shadow.define(begin, bytes);
}

void Checker::onMalloc(u64 begin, u64 bytes, const std::string& place) {
  if (begin) onAllocated(std::make_shared<MemoryRegion>(Type::DeviceHeap, begin, bytes, place));
}

void Checker::onFreed(u64 begin) {
  const MemoryRegions::Pointer region = regions.free(begin);
  if (!region) return;
  host.forget(begin, region->end());
  if (region->type != Type::Variable) shadow.reset(begin, region->bytes);
}

void Checker::onFreedInStream(u64 begin, const CallStack& caller) {
  const MemoryRegions::Pointer region = regions.free(begin);
  if (!region || !hasShadow()) return;
  host.forget(begin, region->end());
  CheckedTransfer(*this, CheckedOperation::Type::Free, "cudaFreeAsync", caller).free(*region);
}

void Checker::onBadFree(u64 address) {
  const MemoryRegions::Pointer region = regions.find(address);
  if (!region || !region->isFreed || region->begin != address) return;
  findings.report({FindingKind::UseAfterFree,
                   "memory is freed a second time",
                   {},
                   region->describe(),
                   CallStack::here()});
}

void Checker::onBadTransfer(u64 address, u64 bytes) {
  const MemoryRegions::Pointer region = regions.nearest(address);
  const bool isFreed = region && region->isFreed && region->holds(address);
  findings.report({isFreed ? FindingKind::UseAfterFree : FindingKind::OutOfBounds,
                   "a copy or fill of " + counted(bytes, "byte") +
                       (isFreed ? " uses memory that has been freed" : " leaves its allocation"),
                   {},
                   regions.describe(address),
                   CallStack::here()});
}

void Checker::reportLeak(u64 begin) {
  const MemoryRegions::Pointer region = regions.find(begin);
  if (!region || region->isFreed || region->type == Type::Variable || region->type == Type::Graph ||
      region->joinsOthers())
    return;
  findings.report({FindingKind::Leak, counted(region->bytes, "byte") + " of memory are never freed",
                   region->name.empty() ? std::vector<Party>() : std::vector{Party{region->name}},
                   region->describe(), region->maker});
}

bool Checker::finish() {
  refusedLaunches.reportUnread();
  if (options_.kinds.has(FindingKind::Leak)) {
    for (const MemoryRegions::Pointer& region : regions.live()) reportLeak(region->begin);
  }
  return findings.finish();
}

}  // namespace hostwarp::check
