// A block that waits for a flag needs no fence after it, unless its multiprocessor's L1 cache may
// still hold the old data. This class models that cache, and finds plain loads of stale data.
#pragma once

#include "check/observers/handoffs.h"

namespace hostwarp::check {

class StaleCache {
 public:
  StaleCache(CheckedCluster& cluster, const Handoffs& handoffs)
      : cluster_(cluster),
        handoffs_(handoffs),
        isNeeded_(cluster.launch.traits().pollsWithoutAcquiring) {}

  void start(u32 rank);

  bool wants(const Site& site) const {
    return isNeeded_ && !site.has(Site::kShared) && !site.object;
  }
  void on(WhenAccessed, const Incident& incident);
  void on(OnEvents<KernelEvent::Acquire, KernelEvent::Fence>, const Incident& incident) {
    const Site& site = incident.site;
    if (site.has(Site::kAcquires) && !site.has(Site::kBlockScope)) invalidate(incident.rank);
  }
  void on(OnEvents<KernelEvent::ClusterLeave, KernelEvent::AwaitPrerequisite>,
          const Incident& incident) {
    invalidate(incident.rank);
  }

 private:
  static constexpr u32 kSectorBytes = 32, kSectors = 1024;

  struct Sector {
    u64 address = 0, generation = 0;
    Stamp load;
    std::array<char, kSectorBytes> bytes;
  };

  struct Cache {
    u64 generation = 0;  // Sectors from earlier generations are invalid.
    std::vector<Sector> sectors;
  };

  void invalidate(u32 rank) { ++caches_[rank].generation; }
  void report(const Incident& incident, u32 lane, const Sector& sector);

  CheckedCluster& cluster_;
  const Handoffs& handoffs_;
  const bool isNeeded_;
  std::vector<Cache> caches_;
};

}  // namespace hostwarp::check
