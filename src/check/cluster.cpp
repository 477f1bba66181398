#include "check/cluster.h"

#include <fmt/core.h>

#include <span>

namespace hostwarp::check {

using abi::Site;

void CheckedCluster::start(const abi::Block& started) {
  const abi::Launch& shape = *started.launch;
  const auto deviceAddressOf = [&](const char* bytes) {
    return reinterpret_cast<u64>(bytes) - shape.hostOffset;
  };
  hostOffset_ = shape.hostOffset;
  sharedBase_ = deviceAddressOf(started.shared);
  dynamicBytes_ = shape[abi::Fact::DynamicSharedBytes];
  sharedBytes_ = launch.kernel().code->sharedBytes + dynamicBytes_;
  if (started.rank == size()) {
    const size_t pages = checker.hasShadow() ? (sharedBytes_ + Page::kBytes - 1) / Page::kBytes : 0;
    blocks_.push_back(std::make_unique<CheckedBlock>(launch, pages));
    ++size_;
    firstShared_ = blocks_.front()->shared.data();
  }
  CheckedBlock& block = *blocks_[started.rank];
  block.localBegin = deviceAddressOf(started.local);
  block.localBytes = started.localBytes;
  block.stackBytes = started.stackBytes;
  block.history.startBlock(started.index);
  for (Page& page : block.shared) {
    // Without clusters there is no need to clear: earlier blocks' stamps are below the new floor.
    if (shape.cluster.volume() > 1) page.forgetAccesses(0, Page::kBytes);
    page.forgetReleases();
    page.tracking = Page::Tracking::AccessesAndDefinedness;
    const u32 first = &page == &block.shared.front() ? abi::kReservedSharedBytes : 0;
    if (sharedBytes_ > first) page.undefine(first, Page::kBytes - first);
  }
}

// Inverts the layout of layOutLocals, which does not interleave checked arrays, and of
// mergeSubroutines: each thread's arrays come first, and the stacks are counted from the end.
u32 CheckedCluster::threadOwning(u32 rank, u64 local) const {
  const CheckedBlock& block = *blocks_[rank];
  const u64 offset = local - block.localBegin, arrayBytes = launch.kernel().code->localBytes;
  const u64 threads = block.localBytes / (arrayBytes + block.stackBytes);
  return offset < threads * arrayBytes ? offset / arrayBytes
                                       : (block.localBytes - 1 - offset) / block.stackBytes;
}

u32 CheckedCluster::bytesOf(const Site& array) const {
  return array.has(Site::kDynamic) ? dynamicBytes_ : array.bytes;
}

// Shared arrays are the first sites, in order of address.
const Site* CheckedCluster::sharedArrayBefore(u32 offset) const {
  const Site* found = nullptr;
  for (const Site& site : std::span(sites(), launch.kernel().siteCount).subspan(1)) {
    if (site.event != abi::KernelEvent::Object) break;
    if (site.has(Site::kShared) && site.start <= offset) found = &site;
  }
  return found;
}

bool CheckedCluster::isInSharedArray(u64 address, u32 bytes) const {
  if (!isShared(address) || rankOf(address) >= size()) return false;
  const u32 offset = sharedOffsetOf(address);
  const Site* array = sharedArrayBefore(offset);
  return offset + bytes <= (array ? array->start + bytesOf(*array) : abi::kReservedSharedBytes);
}

std::string CheckedCluster::describe(const Site& array, int64_t offset) const {
  const char* noun = array.has(Site::kLocal)     ? "local array"
                     : array.has(Site::kDynamic) ? "dynamic shared array "
                                                 : "shared variable ";
  return fmt::format("{} the {}-byte {}{}", describeOffset(offset, bytesOf(array)), bytesOf(array),
                     noun, array.name());
}

std::string CheckedCluster::describe(u64 address) const {
  if (address - sharedBase_ > UINT32_MAX) return checker.regions.describe(address);
  const u32 offset = sharedOffsetOf(address);
  const Site* array = isShared(address) ? sharedArrayBefore(offset) : nullptr;
  if (!array) return fmt::format("shared address {:#x}", address - sharedBase_);
  const std::string place = describe(*array, offset - array->start);
  const u32 rank = rankOf(address);
  return size() > 1 || rank > 0 ? fmt::format("{}, of the block with rank {}", place, rank) : place;
}

}  // namespace hostwarp::check
