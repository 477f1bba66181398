#include "check/observers/bounds.h"

#include <fmt/core.h>

namespace hostwarp::check {

template <class Describe>
void BoundsCheck::report(FindingKind kind, const Incident& incident, u32 lane,
                         Describe describeMemory) {
  cluster_.checker.findings.report(kind, &incident.site, nullptr, [&] {
    return Finding{kind,
                   kind == FindingKind::UseAfterFree ? "a kernel uses memory that has been freed"
                                                     : "a kernel reaches outside an array",
                   {incident.party(lane, describeAccess(incident.site))},
                   describeMemory()};
  });
}

MemoryRegions::Pointer& BoundsCheck::find(u64 address) {
  for (MemoryRegions::Pointer& region : recent_) {
    if (region && region->holds(address) && !region->isFreed &&
        region->type != MemoryRegion::Type::Internal) {
      return region;
    }
  }
  return recent_[nextRecent_++ % recent_.size()] = cluster_.checker.regions.find(address);
}

void BoundsCheck::on(OnEvents<KernelEvent::Stray>, const Incident& incident) {
  const Site& site = incident.site;
  forEachLane(incident.lanes, [&](u32 lane) {
    if (site.object) {
      const Site& array = cluster_.sites()[site.object];
      int64_t offset = incident.second(lane);
      // Sign-extend a shared offset, and in a cluster drop the bits that hold the block's rank.
      constexpr unsigned kUnusedBits = 64 - abi::kClusterRankShift;
      if (array.has(Site::kShared)) {
        offset = cluster_.size() > 1 ? offset << kUnusedBits >> kUnusedBits
                                     : static_cast<int32_t>(offset);
      }
      if (isWidenedLoad(site, array, offset, cluster_.bytesOf(array))) return;
      report(FindingKind::OutOfBounds, incident, lane,
             [&] { return cluster_.describe(array, offset); });
    } else {
      judgeAddress(incident, lane, site.bytes);
    }
  });
}

void BoundsCheck::on(const Incident& incident, ByteRange range) {
  judgeAddress(incident, lowestLane(incident.lanes), range.bytes);
}

void BoundsCheck::judgeAddress(const Incident& incident, u32 lane, u32 bytes) {
  const u64 address = incident.addressOf(lane);
  if (incident.site.has(Site::kShared) || cluster_.isShared(address)) {
    if (cluster_.isInSharedArray(address, bytes)) return;
    report(FindingKind::OutOfBounds, incident, lane, [&] { return cluster_.describe(address); });
  } else if (cluster_.isLocal(incident.rank, address)) {
    judgeLocal(incident, lane);
  } else {
    judgeGlobal(incident, lane, bytes);
  }
}

void BoundsCheck::judgeLocal(const Incident& incident, u32 lane) {
  const u32 owner = cluster_.threadOwning(incident.rank, incident.addressOf(lane));
  if (owner == incident.threadOf(lane)) return;
  report(FindingKind::OutOfBounds, incident, lane, [&] {
    return fmt::format(
        "the local memory of the block's thread {}, which no other thread can reach on a GPU",
        owner);
  });
}

void BoundsCheck::judgeGlobal(const Incident& incident, u32 lane, u32 bytes) {
  const u64 address = incident.addressOf(lane), pointer = incident.second(lane);
  const MemoryRegion* hit = find(address).get();
  const bool isValid = hit && !hit->isFreed && hit->holds(address, bytes);
  // A pointer to the end of an array may also be one to the start of the next.
  if (isValid && (pointer == 0 || pointer - hit->begin <= hit->bytes)) return;

  MemoryRegions::Pointer at = find(address), home = pointer ? find(pointer) : nullptr;
  if (home && (home->type == MemoryRegion::Type::Internal || (isValid && home->joinsOthers())))
    home = nullptr;
  if (isValid && !home) return;
  if (!home) home = std::move(at);
  if (!home && !cluster_.checker.isInWindow(address)) {
    suspect_ = {incident.party(lane, {}), address};
    return;
  }
  report(home && home->isFreed ? FindingKind::UseAfterFree : FindingKind::OutOfBounds, incident,
         lane, [&] { return home ? home->describe(address) : cluster_.describe(address); });
}

void BoundsCheck::onFault(abi::Fault fault) {
  if (fault != abi::Fault::IllegalAddress || !suspect_.party.site) return;
  suspect_.party.action = describeAccess(*suspect_.party.site);
  cluster_.checker.findings.report(
      {FindingKind::OutOfBounds,
       "a kernel uses an address that is not in device memory",
       {suspect_.party},
       fmt::format("{:#x}, {}", suspect_.address,
                   suspect_.address < Page::kBytes * Page::kBytes ? "which is null or near it"
                                                                  : "perhaps a host pointer")});
}

void BoundsCheck::on(OnEvents<KernelEvent::Misaligned>, const Incident& incident) {
  const Site& site = incident.site;
  forEachLane(incident.lanes, [&](u32 lane) {
    cluster_.checker.findings.report(FindingKind::Misaligned, &site, nullptr, [&] {
      const u64 address = incident.addressOf(lane);
      const bool isFragment = site.has(Site::kDecidesAddress);
      return Finding{
          FindingKind::Misaligned,
          fmt::format("an address is {} past a multiple of {}",
                      counted(address % site.bytes, "byte"), site.bytes),
          {incident.party(lane, isFragment ? "access to a matrix fragment" : describeAccess(site))},
          isFragment                                 ? ""
          : cluster_.isLocal(incident.rank, address) ? "a local array"
                                                     : cluster_.describe(address)};
    });
  });
}

void BoundsCheck::on(OnEvents<KernelEvent::Malloc>, const Incident& incident) {
  const std::string place = incident.party(0, {}).line();
  const std::string maker =
      (place.empty() ? "malloc" : place) + " in " + *incident.history.operation().name;
  forEachLane(incident.lanes, [&](u32 lane) {
    cluster_.checker.onMalloc(incident.addressOf(lane), incident.second(lane), maker);
  });
}

void BoundsCheck::on(OnEvents<KernelEvent::Free>, const Incident& incident) {
  Checker& checker = cluster_.checker;
  forEachLane(incident.lanes, [&](u32 lane) {
    const u64 address = incident.addressOf(lane);
    if (address == 0) return;
    const MemoryRegions::Pointer found = checker.regions.find(address);
    const bool isFromHeap = !found || found->type == MemoryRegion::Type::DeviceHeap;
    if (const MemoryRegions::Pointer freed = isFromHeap ? checker.regions.free(address) : nullptr) {
      if (checker.hasShadow()) accesses_.free(incident, lane, *freed);
      return;
    }
    const bool isTwice = found && found->isFreed && found->begin == address;
    const FindingKind kind = isTwice ? FindingKind::UseAfterFree : FindingKind::OutOfBounds;
    checker.findings.report(kind, &incident.site, nullptr, [&] {
      return Finding{kind,
                     isTwice ? "memory is freed a second time"
                             : "a kernel frees an address that malloc did not give",
                     {incident.party(lane, "free")},
                     cluster_.describe(address)};
    });
  });
}

}  // namespace hostwarp::check
