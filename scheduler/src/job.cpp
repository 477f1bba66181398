#include "job.h"

#include <algorithm>
#include <iterator>
#include <mutex>

namespace hostwarp::scheduler {

void Job::start(Grid& grid) {
  grid_ = &grid;
  mostThreads_ = size_ = grid.size();
  if (size_ > 1 && options_.threadsForGrid)
    mostThreads_ = std::min<uint64_t>(size_, options_.threadsForGrid());
  mayPark_ = grid.mayPark();
  next_.store(0, std::memory_order_relaxed);
  if (!mayPark_) return divide();
  mostResident_ = grid.residentBlocks();
}

// A seat gets the same part of each grid, so the data may still be in that core's cache.
void Job::divide() {
  shareCount_ = std::min<uint64_t>(options_.workers, size_);
  if (shareCount_ == 1) return;
  if (!shares_) shares_ = std::make_unique<Share[]>(options_.workers);
  uint64_t begin = 0;
  for (unsigned i = 0; i < shareCount_; ++i) {
    shares_[i].next.store(begin, std::memory_order_relaxed);
    begin += (size_ - begin) / (shareCount_ - i);
    shares_[i].end = begin;
  }
}

Job::Turn Job::takeTurn(unsigned seat) {
  if (mayPark_) return runParkingBlocks();
  runShares(seat);
  return Turn::Finished;
}

uint64_t Job::demand() const {
  const uint64_t unstarted = size_ - std::min(size_, next_.load(std::memory_order_relaxed));
  if (!mayPark_) return unstarted;
  const std::lock_guard lock(parkedMutex_);
  return parked_.size() + (resident_ < mostResident_ ? unstarted : 0);
}

void Job::runShares(unsigned seat) {
  if (shareCount_ == 1) {
    if (next_.exchange(size_, std::memory_order_relaxed) == 0) grid_->run(0, size_);
    return;
  }
  for (unsigned i = 0; i < shareCount_ && next_.load(std::memory_order_relaxed) == 0; ++i)
    runChunks(shares_[(seat + i) % shareCount_]);
  next_.store(size_, std::memory_order_relaxed);
}

// Chunks shrink with the remaining work: few claims at first, and balanced load at the end.
void Job::runChunks(Share& share) {
  constexpr uint64_t kFinestSplit = 32;
  const uint64_t smallest = std::max<uint64_t>(1, size_ / shareCount_ / kFinestSplit);
  uint64_t first = share.next.load(std::memory_order_relaxed);
  while (first < share.end) {
    const uint64_t left = share.end - first;
    const uint64_t last = first + std::min(left, std::max(smallest, left / 3));
    if (!share.next.compare_exchange_weak(first, last, std::memory_order_relaxed)) continue;
    grid_->run(first, last);
    first = share.next.load(std::memory_order_relaxed);
  }
}

// A block usually waits for a block that has already started, so parked blocks are resumed first.
// If none of them ends, they may be waiting for unstarted blocks, so as many again are started.
Job::Turn Job::runParkingBlocks() {
  Blocks blocks = takeShareOfParked();
  const size_t ended = std::erase_if(blocks, [](const auto& block) { return block->resume(); });
  if (ended > 0) resident_ -= ended;

  const size_t waiting = blocks.size();
  if (ended == 0 || waiting == 0) startBlocksUntilParked(std::max<size_t>(waiting, 1), blocks);
  if (blocks.empty()) return Turn::Finished;

  const bool idle =
      ended == 0 && blocks.size() == waiting && std::ranges::all_of(blocks, &ParkedBlock::isIdle);
  const std::lock_guard lock(parkedMutex_);
  std::ranges::move(blocks, std::back_inserter(parked_));
  return idle ? Turn::Idle : Turn::Parked;
}

Job::Blocks Job::takeShareOfParked() {
  const std::lock_guard lock(parkedMutex_);
  const uint64_t share = (resident_ + options_.workers - 1) / options_.workers;
  const auto end = parked_.begin() + std::min(share, parked_.size());
  Blocks blocks(std::make_move_iterator(parked_.begin()), std::make_move_iterator(end));
  parked_.erase(parked_.begin(), end);
  return blocks;
}

// Reserves residency before starting a block, or racing threads could exceed mostResident_.
void Job::startBlocksUntilParked(size_t count, Blocks& parked) {
  for (; count > 0 && takePlace(); --count) {
    std::unique_ptr<ParkedBlock> holder;
    while (!holder) {
      const uint64_t block = next_.fetch_add(1, std::memory_order_relaxed);
      if (block >= size_) return static_cast<void>(--resident_);
      holder = grid_->run(block, block + 1).parked;
    }
    parked.push_back(std::move(holder));
  }
}

bool Job::takePlace() {
  uint64_t taken = resident_;
  while (taken < mostResident_)
    if (resident_.compare_exchange_weak(taken, taken + 1)) return true;
  return false;
}

}  // namespace hostwarp::scheduler
