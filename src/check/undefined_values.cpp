#include "check/undefined_values.h"

namespace hostwarp::check {
namespace {

using abi::Event;
using abi::Site;

constexpr u32 kMostBytes = 32 - abi::kTaintBytesShift;

// thrust::set_intersection really does branch on keys beyond the end of its tile. That changes none
// of its results, but no taint can show so.
bool branchesOnStaleKeys(const Operation& kernel) {
  return kernel.name->find("::__set_operations::serial_set_intersection") != std::string::npos;
}

}  // namespace

void UndefinedValues::onRead(const Incident& incident, u32 lane, const Page& page, u32 offset) {
  const u32 length = std::min({incident.site.bytes, kMostBytes, Page::kBytes - offset});
  if (page.isDefined(offset, length)) return;
  const u32 bytes = page.undefinedBytes(offset, length);
  const Read read{incident.addressOf(lane), page.originAt(offset + std::countr_zero(bytes))};
  const u32 site = incident.siteNumber;
  if (incident.site.event == Event::Update) {
    // Narrow atomics are made of wider ones, whose other bytes do not matter.
    if (bytes == firstLanes(length)) report(incident, lane, site, read, nullptr);
    return;
  }
  const bool isStale = !read.origin.site && cluster_.isShared(read.address);
  if (site >= abi::kPackedSites || (isStale && branchesOnStaleKeys(incident.history.operation())))
    return;
  reads_[{site, incident.rank, incident.threadOf(lane)}] = read;
  if (!std::exchange(hasTaints_, true)) taints_ = {};
  taints_[lane] =
      bytes << abi::kTaintBytesShift | (read.origin.isComputed ? abi::kTaintComputed : 0) | site;
}

UndefinedValues::Read UndefinedValues::readBehind(const Incident& incident, u32 lane,
                                                  u32 site) const {
  auto found = reads_.find({site, incident.rank, incident.threadOf(lane)});
  // The value may have come by a shuffle.
  if (found == reads_.end())
    found = reads_.lower_bound({site, incident.rank, incident.threadOf(0)});
  return found != reads_.end() && found->first[0] == site ? found->second : Read();
}

void UndefinedValues::report(const Incident& incident, u32 lane, u32 site, const Read& read,
                             const char* use) {
  const Site* last = &cluster_.sites()[site];
  const Site* first = read.origin.site ? read.origin.site : last;
  const bool isShuffle = first->event == Event::Shuffle;
  const Kind kind = isShuffle ? Kind::Barrier : Kind::Uninitialized;
  cluster_.checker.findings.report(kind, first, last, [&] {
    const auto actionAt = [](const Site* at) {
      return at->event == Event::Shuffle ? "shuffle" : describeAccess(*at);
    };
    Finding finding{kind,
                    isShuffle
                        ? "a shuffle reads a lane that takes no part in it, and the value is used"
                        : "a kernel uses a value that was never written",
                    {incident.party(lane, actionAt(last))},
                    read.address ? cluster_.describe(read.address) : ""};
    finding.parties.front().site = last;
    if (first != last) {
      finding.parties.push_back(
          {.action = "it came there from a " + actionAt(first), .site = first});
    }
    if (use) finding.parties.push_back({.action = use, .site = &incident.site});
    return finding;
  });
}

void UndefinedValues::onUse(const Incident& incident) {
  const char* use = incident.site.has(Site::kDecidesBranch)    ? "it decides a branch"
                    : incident.site.has(Site::kDecidesAddress) ? "it decides an address"
                                                               : "it is an operand";
  forEachLane(incident.lanes, [&](u32 lane) {
    const u32 site = incident.first(lane) % abi::kPackedSites;
    report(incident, lane, site, readBehind(incident, lane, site), use);
  });
}

void UndefinedValues::onWrite(const Incident& incident) {
  forEachLane(incident.lanes, [&](u32 lane) {
    const u32 taint = incident.second(lane), site = taint % abi::kPackedSites;
    const Cluster::Place place = cluster_.placeOf(incident.addressOf(lane));
    if (!place.page) return;
    const Read read = readBehind(incident, lane, site);
    const bool isComputed = (taint & abi::kTaintComputed) != 0;
    if (isComputed && !place.isShared) {
      return report(incident, lane, site, read, "a result of it is written to global memory");
    }
    const Origin origin{read.origin.site ? read.origin.site : &cluster_.sites()[site], isComputed};
    const u32 length = std::min(incident.site.bytes, Page::kBytes - place.offset);
    const auto locked = lock(place);
    for (u32 bytes = (taint >> abi::kTaintBytesShift) & firstLanes(length); bytes;) {
      const u32 start = std::countr_zero(bytes), count = std::countr_one(bytes >> start);
      place.page->undefine(place.offset + start, count, origin);
      bytes &= ~firstLanes(start + count);
    }
  });
}

}  // namespace hostwarp::check
