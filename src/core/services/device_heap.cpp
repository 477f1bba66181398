#include "core/services/device_heap.h"

namespace hostwarp::core {

Address DeviceHeap::allocate(uint64_t size, uint64_t alignment) {
  const std::lock_guard lock(mutex_);
  if (!arena_) {
    const uint64_t bytes = limits_.get(CU_LIMIT_MALLOC_HEAP_SIZE);
    try {
      arena_.emplace(Arena{memory_.allocate(bytes)});
    } catch (const Error&) {
      return 0;
    }
    arena_->free.release({arena_->block->begin, bytes});
  }
  const std::optional<Range> range = arena_->free.allocate(size, alignment);
  if (!range) return 0;
  arena_->sizes.emplace(range->begin, range->size);
  return range->begin;
}

bool DeviceHeap::free(Address address) {
  if (address == 0) return true;
  const std::lock_guard lock(mutex_);
  if (!arena_) return false;
  const auto entry = arena_->sizes.extract(address);
  if (entry) arena_->free.release({address, entry.mapped()});
  return !entry.empty();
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
