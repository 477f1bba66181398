// The blocks that an observer is following, and the memory that their addresses stand for.
#pragma once

#include "check/history.h"
#include "check/launch.h"

namespace hostwarp::check {

struct CheckedBlock {
  CheckedBlock(const CheckedLaunch& launch, size_t sharedPages)
      : history(launch.operation(), launch.before()), shared(sharedPages) {}

  History history;
  std::vector<Page> shared;
  u64 localBegin = 0, localBytes = 0, stackBytes = 0;
};

// An event, with its site and its block's history looked up.
struct Incident : engine::WarpEvent {
  const abi::Site& site;
  History& history;
  u64 sharedBase;

  u32 threadOf(u32 lane) const { return warp * kWarpSize + lane; }
  // The first operand as a generic address.
  u64 addressOf(u32 lane) const {
    return site.has(abi::Site::kShared) ? sharedBase + static_cast<u32>(first(lane)) : first(lane);
  }
  Party party(u32 lane, std::string action) const {
    return {std::move(action), &history.operation(), history.blockKeys(), threadOf(lane), &site};
  }
};

// The stamp of lane 0's access.
inline Stamp stampOf(const Incident& incident, u64 flags) {
  return {incident.history.now(), incident.threadOf(0), flags, incident.siteNumber};
}

inline Stamp stampOf(const Incident& incident) {
  using abi::Site;
  const Site& site = incident.site;
  const u64 flags = (site.has(Site::kWrites) ? u64{Stamp::kWrites} : 0) |
                    (site.has(Site::kStrong) ? u64{Stamp::kStrong} : 0) |
                    (site.has(Site::kBlockScope) ? u64{Stamp::kBlockScope} : 0);
  return stampOf(incident, flags);
}

// Addresses here are generic.
class CheckedCluster {
 public:
  explicit CheckedCluster(CheckedLaunch& launch)
      : checker(launch.checker()), launch(launch), sites_(launch.kernel().sites) {}

  void start(const abi::Block& block);

  Incident incidentOf(const engine::WarpEvent& event) {
    return {event, sites()[event.siteNumber], blocks_[event.rank]->history, sharedBase_};
  }
  const abi::Site* sites() const { return sites_; }
  u64 sharedBase() const { return sharedBase_; }
  u32 size() const { return size_; }
  History& historyOf(u32 rank) { return blocks_[rank]->history; }

  bool isShared(u64 address) const {
    return address - sharedBase_ < u64{abi::kMaxClusterBlocks} << abi::kClusterRankShift;
  }
  bool isLocal(u32 rank, u64 address) const {
    return address - blocks_[rank]->localBegin < blocks_[rank]->localBytes;
  }
  u64 localOffsetOf(u32 rank, u64 local) const { return local - blocks_[rank]->localBegin; }
  u32 threadOwning(u32 rank, u64 local) const;
  u32 rankOf(u64 shared) const { return (shared - sharedBase_) >> abi::kClusterRankShift; }
  u32 bytesOf(const abi::Site& array) const;
  bool isInSharedArray(u64 address, u32 bytes) const;
  // The host pointer for a device address. Not valid for registered host memory.
  const char* bytesAt(u64 address) const {
    return reinterpret_cast<const char*>(address + hostOffset_);
  }

  // A byte of shadow memory. Its page is null if it is not tracked.
  struct Place {
    Page* page;
    u32 offset;
    bool isShared;
  };
  Place placeOf(u64 address) const {
    if (!isShared(address)) {
      return {checker.shadow.pageAt(address), static_cast<u32>(address % Page::kBytes), false};
    }
    const u32 rank = rankOf(address);
    const u32 offset = sharedOffsetOf(address);
    const bool exists = rank < size() && offset < sharedBytes_;
    return {exists ? &blocks_[rank]->shared[offset / Page::kBytes] : nullptr, offset % Page::kBytes,
            true};
  }
  // Visits the parts of a range that are tracked, a page at a time, each with its place.
  template <class Visit>
  void forEachPlace(engine::ByteRange range, Visit visit) const {
    while (range.bytes) {
      const Place place = placeOf(range.address);
      const u64 bytes = std::min<u64>(range.bytes, Page::kBytes - place.offset);
      if (place.page) visit(place, engine::ByteRange{range.address, bytes});
      range = {range.address + bytes, range.bytes - bytes};
    }
  }
  // The page at an offset in the shared memory of the block with rank 0. Null if out of range.
  Page* sharedPageAt(u32 offset) const {
    return offset < sharedBytes_ ? &firstShared_[offset / Page::kBytes] : nullptr;
  }
  // Whether only one block can access the place.
  bool isPrivate(const Place& place) const { return place.isShared && size() == 1; }

  std::string describe(u64 address) const;
  std::string describe(const abi::Site& array, int64_t offset) const;

  Checker& checker;
  CheckedLaunch& launch;

 private:
  u32 sharedOffsetOf(u64 address) const {
    return (address - sharedBase_) % (1U << abi::kClusterRankShift);
  }
  const abi::Site* sharedArrayBefore(u32 offset) const;

  const abi::Site* const sites_;
  std::vector<std::unique_ptr<CheckedBlock>> blocks_;
  Page* firstShared_ = nullptr;
  u64 sharedBase_ = 0, hostOffset_ = 0;
  u32 size_ = 0, sharedBytes_ = 0, dynamicBytes_ = 0;
};

// Locks the page, except in shared memory, which only the CPU thread running the cluster uses.
inline std::unique_lock<Page> lock(const CheckedCluster::Place& place) {
  return place.isShared ? std::unique_lock<Page>() : std::unique_lock(*place.page);
}

}  // namespace hostwarp::check
