// Schedules the lanes of one block whose kernel suspends in ways that the compiler could not
// order: every lane has its own resume point, and lanes regroup when what they wait for happens.
#pragma once

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "abi/block.h"
#include "engine/chance.h"

namespace hostwarp::engine {

class BlockMachine {
 public:
  // If `chance` is not null, it picks the order of the warps.
  BlockMachine(const abi::Code& code, Chance* chance) : code_(&code), chance_(chance) {}

  void start(abi::Block& block);

  // Runs lanes until all wait or have exited. Returns whether any ran.
  bool runReadyLanes();

  // From inside a step: runs one step of another warp. Returns whether any was ready.
  bool runAnotherWarp();

  // Readies the lanes that yielded, or are waiting for a word to change. Returns whether there were
  // any.
  bool beginTurn();

  bool hasEnded() const { return liveWarps_ == 0; }

  // Rises whenever lanes do anything but spin in one loop.
  uint64_t progress() const { return progress_; }

  // Whether lanes have done anything but poll since the last call.
  bool takeHasWorked() { return std::exchange(hasWorked_, false); }

  // The two halves of the cluster's barrier. Exited threads count as arrived.
  bool hasArrivedAtClusterBarrier() const;
  void releaseClusterBarrier();

 private:
  using u32 = abi::u32;

  struct Warp {
    abi::Mailbox mailbox;
    u32 live;
    u32 clusterArrivals;
    u32 groupCount;
    std::array<abi::Suspension, abi::kWarpSize> groups;
    std::array<u32, abi::kBarrierCount> arrivals;  // Lane masks, kept until the whole warp arrives.
    std::array<u32, abi::kBarrierCount> waiters;   // Lane masks.
    u32 gatheringBarriers;                         // A bit for each id that has arrivals.

    u32 lanesWaitingFor(abi::Wait wait) const;
    void release(u32 lanes);
    abi::Suspension takeReadyGroup();
  };

  struct Barrier {
    u32 warps = 0;    // A bit for each warp that has arrived.
    u32 arrived = 0;  // A warp that arrives without waiting may count twice.
    u32 threads = 0;  // 0 for the whole block.
    u32 votes = 0;
    bool counts = false;
  };

  abi::Suspension takeReadyGroup(u32 index);
  u32 takeWarp(u32& warps);
  void step(u32 index, const abi::Suspension& group);
  void suspend(Warp& warp, abi::Suspension group);
  void arrive(Warp& warp, const abi::Suspension& group);
  void countWholeWarpArrivals(u32 index);
  void releaseIfComplete(u32 id);
  static void completeWarpOperations(Warp& warp, abi::Wait operation);

  const abi::Code* code_;
  Chance* chance_;
  abi::Block* block_ = nullptr;
  std::vector<Warp> warps_;
  std::array<Barrier, abi::kBarrierCount> barriers_;
  u32 liveWarps_ = 0;  // A bit for each warp.
  u32 steppingWarps_ = 0;
  uint64_t progress_ = 0;
  bool hasWorked_ = false;
};

}  // namespace hostwarp::engine
