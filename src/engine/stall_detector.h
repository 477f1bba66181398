// Finds out whether every resident cluster of a grid does nothing but poll.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <utility>

namespace hostwarp::engine {

// Works in rounds, which end once every cluster has reported that it only polled. A cluster in a
// long computation reports nothing, so it does not count as stalled.
class StallDetector {
 public:
  using Clock = std::chrono::steady_clock;

  // Call after each run of a cluster. `lastRound` belongs to the cluster, and starts at 0.
  void noteRun(bool hasOnlyPolled, uint64_t& lastRound) {
    if (!hasOnlyPolled) {
      if (!hasMoved_.load(std::memory_order_relaxed)) hasMoved_ = true;
    } else if (const uint64_t round = round_; std::exchange(lastRound, round) != round) {
      ++heard_;
    }
  }

  // Whether all `clusters` have only polled for `time`, and then for one more whole round. Only one
  // thread may call this.
  bool look(uint64_t clusters, Clock::duration time) {
    const bool hasMoved = hasMoved_.exchange(false);
    if (!hasMoved && heard_ < clusters) return false;
    heard_ = 0;
    ++round_;
    const Clock::time_point now = Clock::now();
    if (hasMoved || lastMove_ == Clock::time_point()) lastMove_ = now;
    return std::exchange(roundStart_, now) - lastMove_ >= time;
  }

 private:
  std::atomic<uint64_t> round_ = 1, heard_ = 0;
  std::atomic<bool> hasMoved_ = false;
  Clock::time_point lastMove_, roundStart_;
};

}  // namespace hostwarp::engine
