// Stream-ordered allocation. Until its stream reaches the free, a freed block can be reused only by
// that stream.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "core/handles.h"
#include "core/memory/allocation.h"
#include "scheduler/queue.h"

namespace hostwarp::core {

class Pool : public Published<Pool, CUmemoryPool>, public std::enable_shared_from_this<Pool> {
 public:
  // The kind is Pooled for device memory, or else Pinned or Managed.
  Pool(MemoryKind kind, int device, std::shared_ptr<Heap> heap, uint64_t maxBytes = 0);

  MemoryKind kind() const { return kind_; }
  int device() const { return device_; }
  Heap& heap() const { return *heap_; }

  Address allocate(uint64_t size, const scheduler::Queue& stream);
  // For an imported pool.
  std::shared_ptr<Allocation> adopt(std::unique_ptr<os::Segment> segment, uint64_t size);
  void free(const Allocation& allocation, const scheduler::Point& after);
  void trimTo(uint64_t bytesToKeep);
  // The pool's memory lasts until it has been freed, and the streams have reached the frees.
  void destroy();

  uint64_t attribute(CUmemPool_attribute which) const;
  void setAttribute(CUmemPool_attribute which, uint64_t value);

  // At each synchronisation, pools give back what they hold beyond their release thresholds.
  static void trimAllToThresholds();

  bool isDefault = false;   // Such a pool cannot be destroyed.
  bool isImported = false;  // Holds only memory that another process allocated.
  uint64_t sharedId = 0;    // The same in all processes. 0 if it cannot be shared.
  std::atomic<bool> isExported = false;

 private:
  struct Freed {
    HeapBlock block;
    scheduler::Point after;
  };

  HeapBlock reuse(uint64_t size, const scheduler::Queue& stream);
  HeapBlock allocateFresh(uint64_t size, std::unique_lock<std::mutex>& lock);
  std::shared_ptr<Allocation> handOut(HeapBlock block, uint64_t size,
                                      std::unique_lock<std::mutex>& lock);
  void releaseFreed(uint64_t bytesToKeep);
  void noteSurplus();
  void handOverFreed();

  const MemoryKind kind_;
  const int device_;
  const std::shared_ptr<Heap> heap_;
  const uint64_t maxBytes_;  // 0 for no limit.

  mutable std::mutex mutex_;
  std::multimap<uint64_t, Freed> freed_;  // By size.
  bool destroyed_ = false;
  uint64_t freedBytes_ = 0;
  uint64_t sweepAtBytes_ = 0;
  size_t sweepAtCount_ = 0;
  uint64_t usedBytes_ = 0;
  uint64_t mostUsedBytes_ = 0;
  uint64_t mostReservedBytes_ = 0;
  uint64_t releaseThreshold_ = 0;
  std::array<bool, 3> reusePolicies_ = {true, true, true};
};

}  // namespace hostwarp::core
