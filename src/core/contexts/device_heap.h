// The memory behind malloc and free in kernels.
#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/contexts/context_limits.h"
#include "core/memory/allocation.h"

namespace hostwarp::core {

class DeviceHeap {
 public:
  DeviceHeap(const ContextLimits& limits, Heap& memory) : limits_(limits), memory_(memory) {}

  // Returns 0 if there is no room.
  Address allocate(uint64_t size, uint64_t alignment = kAlignment);
  // Returns whether the address was null, or that of a live block.
  bool free(Address address);

  // An allocation that spans the whole heap, or null if the address is outside it. allocations()
  // does not list the heap.
  std::shared_ptr<const Allocation> holderOf(Address address) const;

  bool isInUse() const;
  void clear();

 private:
  static constexpr uint64_t kAlignment = 16;

  struct Arena {
    HeapBlock block;
    RangeAllocator free{kAlignment};
    std::unordered_map<Address, uint64_t> sizes;
    uint64_t room = 0;              // Bytes left of the heap size limit.
    std::vector<Range> quarantine;  // Reused only when nothing else is left.
  };

  const ContextLimits& limits_;
  Heap& memory_;
  mutable std::mutex mutex_;
  std::optional<Arena> arena_;
};

}  // namespace hostwarp::core
