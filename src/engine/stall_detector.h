// Finds out whether every resident cluster of a grid does nothing but poll.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace hostwarp::engine {

// In each round, clusters report that they have polled. One that computes for long is not heard of.
class StallDetector {
 public:
  // After each run of a cluster. `lastRound` is its own, and starts at 0.
  void noteRun(bool hasOnlyPolled, uint64_t& lastRound) {
    if (!hasOnlyPolled) {
      if (!hasMoved_.load(std::memory_order_relaxed)) hasMoved_ = true;
    } else if (const uint64_t round = round_; std::exchange(lastRound, round) != round) {
      ++heard_;
    }
  }

  // For one watcher. Returns how many rounds in a row all of them have only polled.
  uint64_t look(uint64_t clusters) {
    const bool hasMoved = hasMoved_.exchange(false);
    if (!hasMoved && heard_ < clusters) return stalledRounds_;
    heard_ = 0;
    ++round_;
    return stalledRounds_ = hasMoved ? 0 : stalledRounds_ + 1;
  }

 private:
  std::atomic<uint64_t> round_ = 1, heard_ = 0;
  std::atomic<bool> hasMoved_ = false;
  uint64_t stalledRounds_ = 0;
};

}  // namespace hostwarp::engine
