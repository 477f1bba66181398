#include "core/contexts/device_heap.h"

#include <utility>

#include "check/checker.h"
#include "core/memory/checking.h"

namespace hostwarp::core {
namespace {

// With a checker a gap follows each block, and the arena has room for those and for a quarantine.
constexpr uint64_t kGapBytes = 32;
constexpr uint64_t kCheckedArenaFactor = 4;

uint64_t gapBytes() { return checker() ? kGapBytes : 0; }

}  // namespace

Address DeviceHeap::allocate(uint64_t size, uint64_t alignment) {
  const std::lock_guard lock(mutex_);
  if (!arena_) {
    const uint64_t limit = limits_.get(CU_LIMIT_MALLOC_HEAP_SIZE);
    const uint64_t bytes = checker() ? limit * kCheckedArenaFactor : limit;
    try {
      arena_.emplace(Arena{memory_.allocate(bytes)});
    } catch (const Error&) {
      return 0;
    }
    arena_->free.release({arena_->block->begin, bytes});
    arena_->room = limit;
    if (checker()) checker()->onDeviceHeapMade(arena_->block->begin);
  }
  if (size > arena_->room || roundUp(size, kAlignment) > arena_->room) return 0;
  std::optional<Range> range = arena_->free.allocate(size + gapBytes(), alignment);
  if (!range && !arena_->quarantine.empty()) {
    for (const Range freed : std::exchange(arena_->quarantine, {})) arena_->free.release(freed);
    range = arena_->free.allocate(size + gapBytes(), alignment);
  }
  if (!range) return 0;
  arena_->room -= range->size - gapBytes();
  arena_->sizes.emplace(range->begin, range->size);
  return range->begin;
}

bool DeviceHeap::free(Address address) {
  if (address == 0) return true;
  const std::lock_guard lock(mutex_);
  if (!arena_) return false;
  const auto entry = arena_->sizes.extract(address);
  if (!entry) return false;
  const Range range{address, entry.mapped()};
  arena_->room += range.size - gapBytes();
  if (checker()) {
    arena_->quarantine.push_back(range);
  } else {
    arena_->free.release(range);
  }
  return true;
}

std::shared_ptr<const Allocation> DeviceHeap::holderOf(Address address) const {
  const std::lock_guard lock(mutex_);
  if (!arena_ || !arena_->block->contains(address)) return nullptr;
  auto whole = std::make_shared<Allocation>(MemoryKind::Device, *arena_->block, /*device=*/0);
  whole->block = arena_->block;
  return whole;
}

bool DeviceHeap::isInUse() const {
  const std::lock_guard lock(mutex_);
  return arena_.has_value();
}

void DeviceHeap::clear() {
  const std::lock_guard lock(mutex_);
  arena_.reset();
}

}  // namespace hostwarp::core
