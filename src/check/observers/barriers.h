// Orders threads by their barriers and warp operations, and finds those that cannot pair up.
#pragma once

#include "check/observers/events.h"

namespace hostwarp::check {

// Each wait gives two events: when lanes arrive, and when they leave. The first lanes to leave show
// that the wait has ended for all waiting lanes.
class Barriers {
 public:
  explicit Barriers(CheckedCluster& cluster) : cluster_(cluster) {}

  void start(u32 rank);
  void onFault(abi::Fault fault);

  void on(OnEvents<KernelEvent::BarrierArrive>, const Incident& incident);
  void on(OnEvents<KernelEvent::BarrierLeave>, const Incident& incident) {
    Barrier& barrier = barrierOf(incident);
    if (barrier.waiting[incident.warp] & incident.lanes) end(barrier, incident);
  }
  void on(OnEvents<KernelEvent::ClusterArrive>, const Incident& incident);
  void on(OnEvents<KernelEvent::ClusterLeave>, const Incident& incident);
  void on(OnEvents<KernelEvent::WarpArrive>, const Incident& incident);
  void on(OnEvents<KernelEvent::WarpLeave>, const Incident& incident);
  void on(OnEvents<KernelEvent::Shuffle, KernelEvent::Vote>, const Incident& incident);
  void on(OnEvents<KernelEvent::Exit>, const Incident& incident) {
    incident.history.exit(incident.warp, incident.lanes);
  }

  // Records a race within a block, since its cause may be a barrier that one thread goes on to
  // skip.
  void noteRace(u32 rank, u32 thread, u32 otherThread);

 private:
  struct Barrier {
    std::array<u32, engine::Observer::kMostWarps> waiting{};  // Lane masks, by warp.
    Clock arrived;                                            // For a barrier of part of the block.
    // The first arrival, for a barrier of the whole block.
    const Site* firstSite = nullptr;
    u32 firstThread = 0;
  };

  struct Warp {
    std::array<u32, kWarpSize> lastWait{};  // Each lane's latest waiting site.
    std::array<u32, kWarpSize> members{};
    u32 syncing = 0;
    u32 inOddClusterPhase = 0;
  };

  struct BarrierState {
    std::array<Barrier, abi::kBarrierCount> barriers;
    std::vector<Warp> warps;
    std::vector<std::pair<u32, u32>> races;  // Racing threads since the block's last barrier.
  };

  Warp& warpOf(const Incident& incident) { return blocks_[incident.rank].warps[incident.warp]; }
  Barrier& barrierOf(const Incident& incident) {
    const u64 id = incident.first(lowestLane(incident.lanes));
    return blocks_[incident.rank].barriers[id % abi::kBarrierCount];
  }
  void noteWait(const Incident& incident);
  void end(Barrier& barrier, const Incident& incident);
  static Party firstAt(const Barrier& barrier, const Incident& incident);
  void checkSameBarrier(const Incident& incident, const Party& first);
  void checkSkipped(const Incident& incident, const Party& first);
  void checkMembers(const Incident& incident);

  CheckedCluster& cluster_;
  std::vector<BarrierState> blocks_;
  std::array<Clock, 2> clusterPhases_;  // No thread is ever more than one phase ahead.
};

}  // namespace hostwarp::check
