// Orders threads by their barriers and warp operations, and finds those that cannot pair up.
#pragma once

#include "check/observers/events.h"

namespace hostwarp::check {

// Each wait is told of twice: when lanes arrive, and when they leave. The first lanes to leave show
// that it has ended, for all who were waiting.
class Barriers {
 public:
  explicit Barriers(Cluster& cluster) : cluster_(cluster) {}

  void start(u32 rank);
  void onFault(abi::Fault fault);

  void on(When<Event::BarrierArrive>, const Incident& incident);
  void on(When<Event::BarrierLeave>, const Incident& incident) {
    Barrier& barrier = barrierOf(incident);
    if (barrier.waiting[incident.warp] & incident.lanes) end(barrier, incident);
  }
  void on(When<Event::ClusterArrive>, const Incident& incident);
  void on(When<Event::ClusterLeave>, const Incident& incident);
  void on(When<Event::WarpArrive>, const Incident& incident);
  void on(When<Event::WarpLeave>, const Incident& incident);
  void on(When<Event::Shuffle, Event::Vote>, const Incident& incident);
  void on(When<Event::Exit>, const Incident& incident) {
    incident.history.exit(incident.warp, incident.lanes);
  }

  // Between two threads of a block. The cause may be a barrier that one of them is about to skip.
  void noteRace(u32 rank, u32 thread, u32 otherThread);

 private:
  struct Barrier {
    std::array<u32, engine::Observer::kMostWarps> waiting{};  // Lanes.
    Clock arrived;                                            // For a barrier of part of the block.
    // The first to arrive, for one of the whole block.
    const Site* firstSite = nullptr;
    u32 firstThread = 0;
  };

  struct Warp {
    std::array<u32, kWarpSize> lastWait{};  // Sites.
    std::array<u32, kWarpSize> members{};
    u32 syncing = 0;
    u32 inOddClusterPhase = 0;
  };

  struct Block {
    std::array<Barrier, abi::kBarrierCount> barriers;
    std::vector<Warp> warps;
    std::vector<std::pair<u32, u32>> races;  // Since its last barrier.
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

  Cluster& cluster_;
  std::vector<Block> blocks_;
  std::array<Clock, 2> clusterPhases_;  // No thread is ever more than one phase ahead.
};

}  // namespace hostwarp::check
