// Blocks of memory in the window. As on the GPU, small ones share a chunk, and a large one has
// chunks of its own that are unmapped when it is freed.
#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "core/memory/budget.h"
#include "core/memory/window.h"
#include "core/settings.h"
#include "os/segment.h"

namespace hostwarp::core {

constexpr uint64_t kAllocationAlignment = 512;

inline AccessRights accessOf(CUmemAccess_flags flags) {
  require(flags == CU_MEM_ACCESS_FLAGS_PROT_NONE || flags == CU_MEM_ACCESS_FLAGS_PROT_READ ||
          flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  return static_cast<AccessRights>(flags);
}

using DeviceAccess = std::array<AccessRights, kMaxDevices>;

// The memory is released when the last copy is destroyed.
using HeapBlock = std::shared_ptr<const Range>;

class Heap : public std::enable_shared_from_this<Heap> {
 public:
  // Memory of one device, which alone has access at first.
  static std::shared_ptr<Heap> onDevice(int device, Budget& budget);
  // Memory that the host and every device can use.
  static std::shared_ptr<Heap> onHost();

  Heap(Budget& budget, bool visibleToHost, const DeviceAccess& access);
  ~Heap();

  HeapBlock allocate(uint64_t size, uint64_t alignment = kAllocationAlignment);

  // Sharing with other processes, for device memory.

  // The block shares no page with another, so exporting it does not expose its neighbours.
  HeapBlock allocateShareable(uint64_t size);
  // Moves the used part of a shareable block into a segment, unless that has been done. The name is
  // valid until the block is freed.
  os::Segment::Name share(Range block, uint64_t usedBytes);
  bool isShared(Range block) const;
  // Another process's memory, which is charged to no budget.
  HeapBlock adopt(std::unique_ptr<os::Segment> segment);

  AccessRights access(int device) const;
  void setAccess(int device, AccessRights access);

  uint64_t reservedBytes() const;
  // Gives up the empty chunk that is kept for the next small block.
  void trim();

 private:
  class Chunk;

  HeapBlock own(Range range);
  Chunk& addChunk(uint64_t size, bool isCharged = true);
  void removeChunk(Address begin);
  Chunk& chunkOf(Address address);
  Range allocateSmall(uint64_t size, uint64_t alignment);
  void release(Range range);
  void releaseSmall(Range range);
  void shrinkQuarantine(uint64_t bytesToKeep);
  void dropSpare();

  Budget& budget_;
  const bool visibleToHost_;

  mutable std::mutex mutex_;
  DeviceAccess access_;
  std::map<Address, std::unique_ptr<Chunk>> chunks_;
  std::map<Address, std::unique_ptr<os::Segment>> segments_;  // Of the blocks that are shared.
  RangeAllocator smallBlocks_{kAllocationAlignment};
  std::atomic<size_t> smallBlockCount_ = 0;
  // With a checker, small blocks wait here before they are reused. Chunks get fresh addresses
  // anyway.
  std::deque<Range> quarantine_;
  uint64_t quarantinedBytes_ = 0;
  Chunk* spare_ = nullptr;
  uint64_t reservedBytes_ = 0;
};

}  // namespace hostwarp::core
