// Orders threads by their barriers and warp operations, and finds those that cannot pair up.
#pragma once

#include <optional>

#include "check/cluster.h"

namespace hostwarp::check {

// Each wait is told of twice: when lanes arrive, and when they leave. The first lanes to leave show
// that it has ended, for all who were waiting.
class Barriers {
 public:
  explicit Barriers(Cluster& cluster) : cluster_(cluster) {}

  void start(u32 rank);
  void onEvent(const Incident& incident);
  void onDeadlock();
  // Between two threads of a block. The cause may be a barrier that one of them is about to skip.
  void noteRace(u32 rank, u32 thread, u32 otherThread);

 private:
  static constexpr u32 kMostWarps = abi::kMaxBlockThreads / kWarpSize;

  struct Barrier {
    std::array<u32, kMostWarps> waiting{};  // Lanes.
    Clock arrived;                          // For a barrier of part of the block.
    std::optional<Party> first;             // For one of the whole block.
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
  Barrier& barrierOf(const Incident& incident);
  void noteWait(const Incident& incident);
  void arriveAtBarrier(const Incident& incident);
  void leaveBarrier(const Incident& incident);
  void checkSameBarrier(const Incident& incident, const Party& first);
  void checkSkipped(const Incident& incident, const Party& first);
  void checkMembers(const Incident& incident);
  void arriveInWarp(const Incident& incident);
  void leaveInWarp(const Incident& incident);
  void arriveInCluster(const Incident& incident);
  void leaveInCluster(const Incident& incident);

  Cluster& cluster_;
  std::vector<Block> blocks_;
  std::array<Clock, 2> clusterPhases_;  // No thread is ever more than one phase ahead.
};

}  // namespace hostwarp::check
