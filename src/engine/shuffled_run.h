// Runs the clusters of one launch in an adversarial order, on one thread.
//
// A warp is interrupted by running other warps or clusters inside its call to Block::preempt. So it
// need not suspend, and its lanes stay as much in step as they are without shuffling.
#pragma once

#include <memory>
#include <vector>

#include "engine/chance.h"
#include "engine/stale_memory.h"

namespace hostwarp::engine {

class ClusterRun;
class GridRun;

class ShuffledRun {
 public:
  ShuffledRun(GridRun& grid, const Chance& chance);
  ~ShuffledRun();

  // Runs a few clusters. Returns whether all have ended.
  bool runSlice();
  // Whether none ended in the last slice.
  bool isWaiting() const { return isWaiting_; }

  // Runs while the preceding grid is still running, until every cluster has ended or waits.
  void runEarly();
  bool isEarly() const { return isEarly_; }

  // For the launch's clusters.

  Chance& chance() { return chance_; }
  StaleMemory& memory() { return memory_; }
  void preempt(ClusterRun& cluster);
  // Once for each cluster, when it lets the dependent grid start or ends without having done so.
  void noteTrigger(bool hasEnded);

 private:
  bool hasEnded() const;
  bool runCluster();
  std::unique_ptr<ClusterRun> takeCluster();
  void admit();
  void startDependent();

  GridRun& grid_;
  Chance chance_;
  StaleMemory memory_;
  const uint64_t size_;

  // The n-th to be admitted is cluster (first_ + n * stride_) % size_.
  uint64_t first_ = 0, stride_ = 1;
  uint64_t mostAdmitted_ = 1;  // The limit on admitted clusters that have not ended.
  uint64_t admitted_ = 0, ended_ = 0, triggered_ = 0;
  std::vector<uint64_t> unstarted_;
  // Round robin: clusters move from due_ to parked_, so each gets a turn before any gets a second.
  std::vector<std::unique_ptr<ClusterRun>> due_, parked_, spare_;

  unsigned depth_ = 0;
  uint64_t callsUntilPreemption_ = 1;
  bool isWaiting_ = false;
  bool isEarly_ = false;
  bool hasStartedDependent_ = false;
};

}  // namespace hostwarp::engine
