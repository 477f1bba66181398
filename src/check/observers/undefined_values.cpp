#include "check/observers/undefined_values.h"

#include "abi/bulk_copy.h"

namespace hostwarp::check {
namespace {

constexpr u32 kMostBytes = 32 - abi::kTaintBytesShift;

}  // namespace

void UndefinedValues::start(u32 rank) {
  if (rank == locals_.size()) locals_.emplace_back();
  if (rank == 0) reads_.clear();
}

CheckedCluster::Place UndefinedValues::localPlaceOf(u32 rank, u64 address) {
  const u64 offset = cluster_.localOffsetOf(rank, address), number = offset / Page::kBytes;
  auto& pages = locals_[rank];
  if (number >= pages.size()) pages.resize(number + 1);
  if (!pages[number]) pages[number] = std::make_unique<LocalPage>();
  auto& [blockKeys, page] = *pages[number];
  if (const u64 current = cluster_.historyOf(rank).blockKeys();
      std::exchange(blockKeys, current) != current) {
    page.tracking = Page::Tracking::AccessesAndDefinedness;
    page.undefine(0, Page::kBytes);
  }
  return {&page, static_cast<u32>(offset % Page::kBytes), false};
}

void UndefinedValues::on(WhenAccessed, const Incident& incident) {
  forEachLane(incident.lanes, [&](u32 lane) {
    const u64 address = incident.addressOf(lane);
    if (!cluster_.isLocal(incident.rank, address)) return;
    if (incident.site.event == KernelEvent::Read) {
      const CheckedCluster::Place place = localPlaceOf(incident.rank, address);
      return onRead(incident, lane, *place.page, place.offset);
    }
    // A write that the runtime makes on a thread's behalf may span two pages.
    for (u32 done = 0; done < incident.site.bytes;) {
      const CheckedCluster::Place place = localPlaceOf(incident.rank, address + done);
      const u32 length = std::min(incident.site.bytes - done, Page::kBytes - place.offset);
      place.page->define(place.offset, length);
      done += length;
    }
  });
}

void UndefinedValues::onRead(const Incident& incident, u32 lane, const Page& page, u32 offset) {
  const u32 length = std::min({incident.site.bytes, kMostBytes, Page::kBytes - offset});
  if (page.isDefined(offset, length)) return;
  const u32 bytes = page.undefinedBytes(offset, length);
  const Read read{incident.addressOf(lane), page.originAt(offset + std::countr_zero(bytes))};
  const u32 site = incident.siteNumber;
  if (incident.site.event == KernelEvent::Update) {
    // Narrow atomics are emulated with wider ones, so report only if every byte is undefined.
    if (bytes == firstLanes(length)) report(incident, lane, site, read, nullptr);
    return;
  }
  if (site >= abi::kPackedSites) return;
  reads_[{site, incident.rank, incident.threadOf(lane)}] = read;
  if (!std::exchange(hasTaints_, true)) taints_ = {};
  taints_[lane] =
      bytes << abi::kTaintBytesShift | (read.origin.isComputed ? abi::kTaintComputed : 0) | site;
}

void UndefinedValues::onBulkCopy(const engine::BulkEvent& copy) {
  const Site* sites = &cluster_.sites()[copy.firstSite];
  const bool reduces = sites[abi::BulkCopy::kTarget].event == KernelEvent::Update;
  const auto forEachPage = [&](ByteRange range, auto visit) {
    cluster_.forEachPlace(range, [&](const CheckedCluster::Place& place, ByteRange part) {
      const auto locked = lock(place);
      visit(*place.page, place.offset, part);
    });
  };
  std::vector<std::pair<u64, Origin>> undefined;  // Bytes of the target.
  for (const auto& [target, source, bytes, fills] : copy.moves) {
    undefined.clear();
    const u64 distance = target - source;
    forEachPage({source, fills ? 0 : bytes}, [&](const Page& page, u32 offset, ByteRange part) {
      if (page.isDefined(offset, part.bytes)) return;
      for (u32 byte = 0; byte < part.bytes; ++byte) {
        if (page.isDefined(offset + byte, 1)) continue;
        const Origin origin = page.originAt(offset + byte);
        undefined.emplace_back(part.address + byte + distance,
                               Origin{origin.site ? origin.site : &sites[abi::BulkCopy::kSource],
                                      origin.isComputed || reduces});
      }
    });
    forEachPage({target, reduces ? 0 : bytes},
                [](Page& page, u32 offset, ByteRange part) { page.define(offset, part.bytes); });
    for (const auto& byte : undefined) {
      forEachPage({byte.first, 1}, [&](Page& page, u32 offset, ByteRange) {
        page.undefine(offset, 1, byte.second);
      });
    }
  }
}

UndefinedValues::Read UndefinedValues::readBehind(const Incident& incident, u32 lane,
                                                  u32 site) const {
  auto found = reads_.find({site, incident.rank, incident.threadOf(lane)});
  // The value may have been read by another lane, and passed on by a shuffle.
  if (found == reads_.end())
    found = reads_.lower_bound({site, incident.rank, incident.threadOf(0)});
  return found != reads_.end() && found->first[0] == site ? found->second : Read();
}

void UndefinedValues::report(const Incident& incident, u32 lane, u32 site, const Read& read,
                             const char* use) {
  const Site* last = &cluster_.sites()[site];
  const Site* first = read.origin.site ? read.origin.site : last;
  const bool isShuffle = first->event == KernelEvent::Shuffle;
  const FindingKind kind = isShuffle ? FindingKind::Barrier : FindingKind::Uninitialized;
  const bool isVariable = last->event == KernelEvent::Unset;  // Only the use has a source line.
  cluster_.checker.findings.report(kind, first, isVariable ? &incident.site : last, [&] {
    if (isVariable) {
      return Finding{kind,
                     "a kernel uses a local variable that was never given a value",
                     {incident.party(lane, use)}};
    }
    const auto actionAt = [](const Site* at) {
      return at->event == KernelEvent::Shuffle ? "shuffle"
             : at->event == KernelEvent::Unset ? "local variable that was never given a value"
                                               : describeAccess(*at);
    };
    Finding finding{
        kind,
        isShuffle ? "a shuffle reads a lane that takes no part in it, and the value is used"
                  : "a kernel uses a value that was never written",
        {incident.party(lane, actionAt(last))},
        !read.address                                   ? ""
        : cluster_.isLocal(incident.rank, read.address) ? "a local array"
                                                        : cluster_.describe(read.address)};
    finding.parties.front().site = last;
    if (first != last) {
      finding.parties.push_back(
          {.action = "it came there from a " + actionAt(first), .site = first});
    }
    if (use) finding.parties.push_back({.action = use, .site = &incident.site});
    return finding;
  });
}

void UndefinedValues::on(OnEvents<KernelEvent::UseUndefined>, const Incident& incident) {
  const char* use = incident.site.has(Site::kDecidesBranch)    ? "it decides a branch"
                    : incident.site.has(Site::kDecidesAddress) ? "it decides an address"
                                                               : "it is an operand";
  forEachLane(incident.lanes, [&](u32 lane) {
    const u32 site = incident.first(lane) % abi::kPackedSites;
    report(incident, lane, site, readBehind(incident, lane, site), use);
  });
}

void UndefinedValues::on(OnEvents<KernelEvent::WriteUndefined>, const Incident& incident) {
  forEachLane(incident.lanes, [&](u32 lane) {
    const u32 taint = incident.second(lane), site = taint % abi::kPackedSites;
    const u64 address = incident.addressOf(lane);
    const bool isLocal = cluster_.isLocal(incident.rank, address);
    const CheckedCluster::Place place =
        isLocal ? localPlaceOf(incident.rank, address) : cluster_.placeOf(address);
    if (!place.page) return;
    const Read read = readBehind(incident, lane, site);
    const bool isComputed = (taint & abi::kTaintComputed) != 0;
    if (isComputed && !place.isShared && !isLocal) {
      return report(incident, lane, site, read, "a result of it is written to global memory");
    }
    const Origin origin{read.origin.site ? read.origin.site : &cluster_.sites()[site], isComputed};
    const u32 length = std::min(incident.site.bytes, Page::kBytes - place.offset);
    const auto locked = lock(place);
    forEachStretch(
        (taint >> abi::kTaintBytesShift) & firstLanes(length),
        [&](u32 start, u32 count) { place.page->undefine(place.offset + start, count, origin); });
  });
}

}  // namespace hostwarp::check
