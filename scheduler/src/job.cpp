#include "job.h"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <span>

namespace hostwarp::scheduler {

// Fewer blocks than this are not worth a counter of their own.
constexpr uint64_t kLeastShare = 8;

void Job::start(Grid& grid) {
  grid_ = &grid;
  size_ = grid.size();
  mayPark_ = grid.mayPark();
  const uint64_t count =
      mayPark_ ? 1 : std::clamp<uint64_t>(size_ / kLeastShare, 1, options_.workers);
  if (shares_.size() < count) shares_ = std::vector<Share>(count);
  shareCount_ = count;
  for (uint64_t index = 0; index < count; ++index) {
    Share& share = shares_[index];
    share.next.store(size_ / count * index, std::memory_order_relaxed);
    share.end = index + 1 == count ? size_ : size_ / count * (index + 1);
    share.hasOwner.store(false, std::memory_order_relaxed);
  }
}

Job::Turn Job::takeTurn() {
  if (mayPark_) return runParkingBlocks();
  runChunks();
  return Turn::Finished;
}

uint64_t Job::demand() const {
  uint64_t unstarted = 0;
  for (const Share& share : std::span(shares_.data(), shareCount_)) {
    unstarted += share.end - std::min(share.end, share.next.load(std::memory_order_relaxed));
  }
  if (!mayPark_) return unstarted;
  const std::lock_guard lock(parkedMutex_);
  return parked_.size() + (resident_ < options_.residentBlocks ? unstarted : 0);
}

// A thread takes the share that it had in its last grid, whose data is likely to be in its cache.
// Then it helps with the others.
void Job::runChunks() {
  thread_local size_t usualShare = 0;
  size_t home = usualShare % shareCount_;
  for (size_t tries = 1;
       tries < shareCount_ && shares_[home].hasOwner.exchange(true, std::memory_order_relaxed);
       ++tries) {
    home = (home + 1) % shareCount_;
  }
  if (shareCount_ > 1) usualShare = home;
  for (size_t step = 0; step < shareCount_; ++step)
    runChunksOf(shares_[(home + step) % shareCount_]);
}

// Chunks shrink with what is left: few claims, long runs of neighbours, and an even finish.
void Job::runChunksOf(Share& share) {
  const uint64_t parts = options_.workers == 1 ? 1 : 3 * uint64_t{options_.workers} / shareCount_;
  uint64_t first = share.next.load(std::memory_order_relaxed);
  while (first < share.end) {
    const uint64_t last = first + (share.end - first + parts - 1) / parts;
    if (!share.next.compare_exchange_weak(first, last, std::memory_order_relaxed)) continue;
    grid_->run(first, last);
    first = share.next.load(std::memory_order_relaxed);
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
    const uint64_t block = shares_.front().next.fetch_add(1, std::memory_order_relaxed);
    if (block >= size_) return;
    Grid::Progress progress = grid_->run(block, block + 1);
    if (!progress.parked) continue;
    parked.push_back(std::move(progress.parked));
    ++resident_;
    --count;
  }
}

}  // namespace hostwarp::scheduler
