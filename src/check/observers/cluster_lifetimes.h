// Finds accesses to the shared memory of another block of the cluster that may not have started, or
// may have ended.
#pragma once

#include <map>

#include "check/observers/handoffs.h"

namespace hostwarp::check {

class ClusterLifetimes {
 public:
  ClusterLifetimes(CheckedCluster& cluster, const Handoffs& handoffs)
      : cluster_(cluster), handoffs_(handoffs) {}

  void start(u32 rank);

  bool wants(const Site& site) const {
    return cluster_.size() > 1 && !site.bounds && !site.has(Site::kLocal);
  }
  void on(WhenAccessed, const Incident& incident);
  void on(const Incident& incident, ByteRange) {
    if (wants(incident.site)) on(Happened<KernelEvent::Read>(), incident);
  }
  void on(OnEvents<KernelEvent::Exit>, const Incident& incident) {
    if (cluster_.size() > 1) noteExit(incident);
  }

 private:
  struct Visit {
    Stamp stamp;
    u64 address;
  };

  struct Lifetime {
    bool hasEnded = false;
    // The latest access by each thread of another block, by the thread's clock key and by whether
    // the access is atomic or volatile.
    std::map<std::pair<u64, bool>, Visit> visits;
  };

  void noteExit(const Incident& incident);
  void report(const Visit& visit, const char* headline);

  CheckedCluster& cluster_;
  const Handoffs& handoffs_;
  std::vector<Lifetime> blocks_;
};

}  // namespace hostwarp::check
