#include "job.h"

#include <algorithm>
#include <iterator>
#include <mutex>

namespace hostwarp::scheduler {

void Job::start(Grid& grid) {
  grid_ = &grid;
  size_ = grid.size();
  mayPark_ = grid.mayPark();
  next_.store(0, std::memory_order_relaxed);
}

Job::Turn Job::takeTurn() {
  if (mayPark_) return runParkingBlocks();
  runChunks();
  return Turn::Finished;
}

uint64_t Job::demand() const {
  const uint64_t unstarted = size_ - std::min(size_, next_.load(std::memory_order_relaxed));
  if (!mayPark_) return unstarted;
  const std::lock_guard lock(parkedMutex_);
  return parked_.size() + (resident_ < options_.residentBlocks ? unstarted : 0);
}

// Chunks shrink with what is left: few claims, long runs of neighbours, and an even finish.
void Job::runChunks() {
  const uint64_t shares = options_.workers == 1 ? 1 : 3 * uint64_t{options_.workers};
  uint64_t first = next_.load(std::memory_order_relaxed);
  while (first < size_) {
    const uint64_t last = first + (size_ - first + shares - 1) / shares;
    if (!next_.compare_exchange_weak(first, last, std::memory_order_relaxed)) continue;
    grid_->run(first, last);
    first = next_.load(std::memory_order_relaxed);
  }
}

// A block mostly waits for one that has started, so those go first. Only when none of them ends
// may they be waiting for later ones; then their number doubles.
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

void Job::startBlocksUntilParked(size_t count, Blocks& parked) {
  while (count > 0 && resident_ < options_.residentBlocks) {
    const uint64_t block = next_.fetch_add(1, std::memory_order_relaxed);
    if (block >= size_) return;
    Grid::Progress progress = grid_->run(block, block + 1);
    if (!progress.parked) continue;
    parked.push_back(std::move(progress.parked));
    ++resident_;
    --count;
  }
}

}  // namespace hostwarp::scheduler
