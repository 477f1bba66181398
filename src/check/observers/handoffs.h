// Orders threads by their atomic and volatile accesses and their fences: with each other, with
// other launches and with the host.
#pragma once

#include <unordered_map>

#include "check/allowances.h"
#include "check/observers/events.h"

namespace hostwarp::check {

class Handoffs {
 public:
  explicit Handoffs(CheckedCluster& cluster) : cluster_(cluster) {}

  void start(u32 rank);

  // The release is recorded before the write itself, and the acquire after the read, so any thread
  // that sees the value also gets the clock.
  static bool wants(const Site& site) { return site.has(Site::kStrong) && site.has(Site::kWrites); }
  void on(WhenAccessed, const Incident& incident);
  void on(OnEvents<KernelEvent::Acquire>, const Incident& incident);
  void on(OnEvents<KernelEvent::Fence>, const Incident& incident);
  void on(OnEvents<KernelEvent::AwaitPrerequisite>, const Incident& incident) {
    incident.history.awaitOverlapped(incident.warp, incident.lanes);
  }

  const Polled& polledBy(u32 rank) const { return blocks_[rank].polled; }

 private:
  struct BlockState {
    std::unordered_map<u64, Clock> released;  // Block-scope releases, by global address.
    Polled polled;
  };

  void release(const Incident& incident, u32 lanes, u64 address,
               const CheckedCluster::Place& place);

  CheckedCluster& cluster_;
  std::vector<BlockState> blocks_;
};

}  // namespace hostwarp::check
