// Hands the blocks of one grid to the threads that take turns at it.
#pragma once

#include <oneapi/tbb/spin_mutex.h>

#include <atomic>
#include <deque>
#include <memory>
#include <vector>

#include "scheduler/grid.h"
#include "scheduler/queue.h"

namespace hostwarp::scheduler {

constexpr size_t kCacheLine = 64;

class Job {
 public:
  enum class Turn {
    Finished,  // The thread found nothing more to start, and left no block parked.
    Parked,
    Idle,  // As Parked, and those blocks did nothing but wait.
  };

  explicit Job(const Scheduler::Options& options) : options_(options) {}

  // No thread may be in a turn.
  void start(Grid& grid);

  Turn takeTurn();

  // How many more threads would find something to do.
  uint64_t demand() const;
  uint64_t size() const { return size_; }

 private:
  using Blocks = std::vector<std::unique_ptr<ParkedBlock>>;

  // Neighbouring blocks that one thread is meant to run.
  struct alignas(kCacheLine) Share {
    std::atomic<uint64_t> next = 0;
    uint64_t end = 0;
    std::atomic<bool> hasOwner = false;
  };

  void runChunks();
  void runChunksOf(Share& share);
  Turn runParkingBlocks();
  Blocks takeShareOfParked();
  void startBlocksUntilParked(size_t count, Blocks& parked);

  const Scheduler::Options options_;
  Grid* grid_ = nullptr;
  uint64_t size_ = 0;
  bool mayPark_ = false;

  mutable tbb::spin_mutex parkedMutex_;
  std::deque<std::unique_ptr<ParkedBlock>> parked_;  // Those that no thread holds.
  std::atomic<uint64_t> resident_ = 0;               // All parked blocks.

  std::vector<Share> shares_;
  size_t shareCount_ = 0;  // In use. Blocks that may park are all in one.
};

}  // namespace hostwarp::scheduler
