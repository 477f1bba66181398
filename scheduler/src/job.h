// Hands the blocks of one grid to the threads that take turns at it.
#pragma once

#include <oneapi/tbb/spin_mutex.h>

#include <atomic>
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
    Idle,  // As Parked, but all the parked blocks only waited.
  };

  explicit Job(const Scheduler::Options& options) : options_(options) {}

  // No thread may be inside takeTurn().
  void start(Grid& grid);

  // Threads that run at once have different seats, numbered from 0.
  Turn takeTurn(unsigned seat);

  // How many more threads would find something to do.
  uint64_t demand() const;
  uint64_t size() const { return size_; }
  // The most threads that may be inside takeTurn() at once.
  uint64_t mostThreads() const { return mostThreads_; }

 private:
  using Blocks = std::vector<std::unique_ptr<ParkedBlock>>;

  // A range of neighbouring blocks. One seat starts on it, and others help once theirs are done.
  struct alignas(kCacheLine) Share {
    std::atomic<uint64_t> next;
    uint64_t end;
  };

  void divide();
  void runShares(unsigned seat);
  void runChunks(Share& share);
  Turn runParkingBlocks();
  Blocks takeShareOfParked();
  void startBlocksUntilParked(size_t count, Blocks& parked);
  bool takePlace();

  const Scheduler::Options options_;
  Grid* grid_ = nullptr;
  uint64_t size_ = 0;
  uint64_t mostThreads_ = 0;
  bool mayPark_ = false;
  uint64_t mostResident_ = 0;
  std::unique_ptr<Share[]> shares_;
  unsigned shareCount_ = 0;

  mutable tbb::spin_mutex parkedMutex_;
  Blocks parked_;                       // Parked blocks that no thread is resuming.
  std::atomic<uint64_t> resident_ = 0;  // Blocks that have started and not ended.

  // The first block not started, if blocks may park. Otherwise 0, until all have been claimed.
  alignas(kCacheLine) std::atomic<uint64_t> next_ = 0;
};

}  // namespace hostwarp::scheduler
