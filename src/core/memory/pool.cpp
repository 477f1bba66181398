#include "core/memory/pool.h"

#include <algorithm>

#include "core/memory/checking.h"
#include "core/memory/managed_advice.h"
#include "core/shared_scheduler.h"

namespace hostwarp::core {
namespace {

constexpr uint64_t kBytesBetweenSweeps = 64 << 20;
constexpr size_t kBlocksBetweenSweeps = 256;
constexpr int kReuseCandidates = 8;

// Keeps synchronisation cheap while no pool has anything to give back.
constinit std::atomic<bool> anyPoolHasSurplus = false;

}  // namespace

Pool::Pool(MemoryKind kind, int device, std::shared_ptr<Heap> heap, uint64_t maxBytes)
    : kind_(kind), device_(device), heap_(std::move(heap)), maxBytes_(maxBytes) {}

Address Pool::allocate(uint64_t size, const scheduler::Queue& stream) {
  std::unique_lock lock(mutex_);
  require(size <= settings().totalMemory, CUDA_ERROR_OUT_OF_MEMORY);
  require(maxBytes_ == 0 || usedBytes_ + size <= maxBytes_, CUDA_ERROR_OUT_OF_MEMORY);
  // With a checker, never reuse a block, so that uses of stale pointers are found.
  HeapBlock block = checker() ? nullptr : reuse(size, stream);
  if (!block) block = allocateFresh(size, lock);
  return handOut(std::move(block), size, lock)->range.begin;
}

std::shared_ptr<Allocation> Pool::adopt(std::unique_ptr<os::Segment> segment, uint64_t size) {
  std::unique_lock lock(mutex_);
  return handOut(heap_->adopt(std::move(segment)), size, lock);
}

std::shared_ptr<Allocation> Pool::handOut(HeapBlock block, uint64_t size,
                                          std::unique_lock<std::mutex>& lock) {
  usedBytes_ += size;
  mostUsedBytes_ = std::max(mostUsedBytes_, usedBytes_);
  mostReservedBytes_ = std::max(mostReservedBytes_, heap_->reservedBytes());
  lock.unlock();

  auto allocation = std::make_shared<Allocation>(kind_, Range{block->begin, size}, device_);
  allocation->isImported = isImported;
  allocation->block = std::move(block);
  allocation->pool = shared_from_this();
  if (kind_ == MemoryKind::Managed) allocation->advice = std::make_shared<ManagedAdvice>();
  allocations().add(allocation);
  return allocation;
}

HeapBlock Pool::reuse(uint64_t size, const scheduler::Queue& stream) {
  const uint64_t largest = 2 * roundUp(size, kAllocationAlignment);
  auto entry = freed_.lower_bound(size);
  for (int i = 0; i < kReuseCandidates && entry != freed_.end() && entry->first <= largest;
       ++i, ++entry) {
    if (!stream.holds(entry->second.after) && !entry->second.after.reached()) continue;
    freedBytes_ -= entry->first;
    return std::move(freed_.extract(entry).mapped().block);
  }
  return nullptr;
}

HeapBlock Pool::allocateFresh(uint64_t size, std::unique_lock<std::mutex>& lock) {
  // Sweep only when the freed blocks have doubled, for a constant amortised cost.
  if (freedBytes_ > sweepAtBytes_ + kBytesBetweenSweeps ||
      freed_.size() > sweepAtCount_ + kBlocksBetweenSweeps) {
    releaseFreed(0);
    sweepAtBytes_ = 2 * freedBytes_;
    sweepAtCount_ = 2 * freed_.size();
  }
  while (true) {
    try {
      const bool mayBeShared = sharedId || (checker() && kind_ == MemoryKind::Pooled);
      return mayBeShared ? heap_->allocateShareable(size) : heap_->allocate(size);
    } catch (const Error&) {
      if (freed_.empty()) throw;
    }
    const scheduler::Point largestIsFree = freed_.rbegin()->second.after;
    lock.unlock();
    largestIsFree.wait();
    lock.lock();
    releaseFreed(0);
  }
}

void Pool::free(const Allocation& allocation, const scheduler::Point& after) {
  require(allocations().remove(allocation));
  const std::lock_guard lock(mutex_);
  usedBytes_ -= allocation.range.size;
  // Never reuse an exported block: a peer could still see its new contents.
  if (sharedId && heap_->isShared(*allocation.block)) return keepUntil(after, allocation.block);
  freedBytes_ += allocation.block->size;
  // Insert first among equal sizes: the newest block is likeliest to be from the allocating stream.
  const uint64_t size = allocation.block->size;
  freed_.emplace_hint(freed_.lower_bound(size), size, Freed{allocation.block, after});
  if (destroyed_) handOverFreed();
  noteSurplus();
}

void Pool::noteSurplus() {
  if (!freed_.empty() && heap_->reservedBytes() > releaseThreshold_) anyPoolHasSurplus = true;
}

void Pool::releaseFreed(uint64_t bytesToKeep) {
  for (auto entry = freed_.begin();
       entry != freed_.end() && heap_->reservedBytes() > bytesToKeep;) {
    if (entry->second.after.reached()) {
      freedBytes_ -= entry->first;
      entry = freed_.erase(entry);
    } else {
      ++entry;
    }
  }
  if (heap_->reservedBytes() > bytesToKeep) heap_->trim();
}

void Pool::trimTo(uint64_t bytesToKeep) {
  const std::lock_guard lock(mutex_);
  releaseFreed(bytesToKeep);
}

void Pool::destroy() {
  require(!isDefault && withdraw(handle()));
  const std::lock_guard lock(mutex_);
  destroyed_ = true;
  handOverFreed();
}

void Pool::handOverFreed() {
  for (auto& [size, freed] : freed_) keepUntil(freed.after, std::move(freed.block));
  freed_.clear();
}

void Pool::trimAllToThresholds() {
  if (!anyPoolHasSurplus.load(std::memory_order_relaxed)) return;
  anyPoolHasSurplus = false;
  for (const std::shared_ptr<Pool>& pool : all()) {
    const std::lock_guard lock(pool->mutex_);
    pool->releaseFreed(pool->releaseThreshold_);
    pool->noteSurplus();
  }
}

uint64_t Pool::attribute(CUmemPool_attribute which) const {
  const std::lock_guard lock(mutex_);
  switch (which) {
    case CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES:
    case CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC:
    case CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES:
      return reusePolicies_[which - CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES];
    case CU_MEMPOOL_ATTR_RELEASE_THRESHOLD:
      return releaseThreshold_;
    case CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT:
      return heap_->reservedBytes();
    case CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH:
      return mostReservedBytes_;
    case CU_MEMPOOL_ATTR_USED_MEM_CURRENT:
      return usedBytes_;
    case CU_MEMPOOL_ATTR_USED_MEM_HIGH:
      return mostUsedBytes_;
  }
  fail(CUDA_ERROR_INVALID_VALUE);
}

void Pool::setAttribute(CUmemPool_attribute which, uint64_t value) {
  const std::lock_guard lock(mutex_);
  switch (which) {
    case CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES:
    case CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC:
    case CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES:
      reusePolicies_[which - CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES] = value != 0;
      return;
    case CU_MEMPOOL_ATTR_RELEASE_THRESHOLD:
      releaseThreshold_ = value;
      return noteSurplus();
    case CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH:
      require(value == 0);
      mostReservedBytes_ = heap_->reservedBytes();
      return;
    case CU_MEMPOOL_ATTR_USED_MEM_HIGH:
      require(value == 0);
      mostUsedBytes_ = usedBytes_;
      return;
    default:
      fail(CUDA_ERROR_INVALID_VALUE);
  }
}

}  // namespace hostwarp::core
