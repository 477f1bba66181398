#include "core/memory/virtual_memory.h"

#include <algorithm>
#include <bit>

#include "core/memory/checking.h"
#include "os/shared_pages.h"

namespace hostwarp::core {

PhysicalMemory::PhysicalMemory(uint64_t size, const CUmemAllocationProp& properties, Budget& budget)
    : properties(properties),
      charge_(budget, size),
      ownPages_(std::make_unique<os::SharedPages>(size)) {}

PhysicalMemory::PhysicalMemory(std::unique_ptr<os::PageFile> file,
                               const CUmemAllocationProp& properties)
    : properties(properties), charge_(Budget::ofMachine(), 0), file_(std::move(file)) {}

Address VirtualMemory::reserve(uint64_t size, uint64_t alignment, Address wanted) {
  require(size > 0 && size % kChunkBytes == 0 && wanted % kPageBytes == 0);
  require(alignment == 0 || std::has_single_bit(alignment));
  const Range range = window().reserve(size, std::max(alignment, kChunkBytes), wanted);
  const std::lock_guard lock(mutex_);
  reservations_.emplace(range.begin, range);
  return range.begin;
}

void VirtualMemory::release(Range range) {
  const std::lock_guard lock(mutex_);
  const auto reservation = reservations_.find(range.begin);
  require(reservation != reservations_.end() && reservation->second == range);
  require(mappingsIn(range).empty());
  reservations_.erase(reservation);
  window().release(range);
}

// Programs grow a buffer by reserving the addresses after it, so the range may span reservations.
bool VirtualMemory::isReserved(Range range) const {
  for (Address address = range.begin; address < range.end();) {
    const auto after = reservations_.upper_bound(address);
    if (after == reservations_.begin() || !std::prev(after)->second.contains(address)) return false;
    address = std::prev(after)->second.end();
  }
  return true;
}

void VirtualMemory::map(Range range, std::shared_ptr<PhysicalMemory> memory) {
  require(range.size > 0 && range.size % kChunkBytes == 0 && range.begin % kChunkBytes == 0);
  require(range.end() > range.begin);
  const std::lock_guard lock(mutex_);
  require(range.size == memory->pages().size(), CUDA_ERROR_NOT_SUPPORTED);
  require(isReserved(range));
  auto allocation =
      std::make_shared<Allocation>(MemoryKind::Mapped, range, memory->properties.location.id);
  allocation->copyAccess = AccessRights::None;
  require(allocations().add(allocation));
  if (memory->file_) noteShared(*allocation);
  const os::Pages& pages = memory->pages();
  mappings_[range.begin] = {std::move(allocation), std::move(memory)};
  window().mapShared(range, pages, /*visibleToHost=*/false);
}

std::ranges::subrange<VirtualMemory::Mappings::iterator> VirtualMemory::mappingsIn(Range range) {
  require(range.end() > range.begin && isReserved(range));
  const auto boundary = [&](Address address) {
    const auto after = mappings_.lower_bound(address);
    require(after == mappings_.begin() ||
            std::prev(after)->second.allocation->range.end() <= address);
    return after;
  };
  return {boundary(range.begin), boundary(range.end())};
}

void VirtualMemory::unmap(Range range) {
  const std::lock_guard lock(mutex_);
  const auto mappings = mappingsIn(range);
  for (const auto& [begin, mapping] : mappings) {
    allocations().remove(*mapping.allocation);
    window().unmap(mapping.allocation->range);
  }
  mappings_.erase(mappings.begin(), mappings.end());
}

void VirtualMemory::setAccess(Range range, int device, AccessRights access) {
  const std::lock_guard lock(mutex_);
  const auto mappings = mappingsIn(range);
  uint64_t mappedBytes = 0;
  for (const auto& [begin, mapping] : mappings) mappedBytes += mapping.allocation->range.size;
  require(mappedBytes == range.size);
  window().setAccess(range, device, access);
  for (auto& [begin, mapping] : mappings) {
    mapping.access[device] = access;
    mapping.allocation->copyAccess = std::ranges::max(mapping.access);
  }
}

os::Descriptor VirtualMemory::descriptorFor(PhysicalMemory& memory,
                                            const os::PageFile::Label& label) {
  const std::lock_guard lock(mutex_);
  if (!memory.file_) {
    std::unique_ptr<os::PageFile> file = os::PageFile::create(memory.pages().size(), label);
    std::vector<Address> addresses;
    for (const auto& [begin, mapping] : mappings_) {
      if (mapping.memory.get() != &memory) continue;
      addresses.push_back(begin);
      noteShared(*mapping.allocation);
    }
    window().move(addresses, memory.ownPages_.get(), *file, file->size());
    memory.file_ = std::move(file);
    memory.ownPages_ = nullptr;
  }
  return memory.file_->newDescriptor();
}

const VirtualMemory::Mapping& VirtualMemory::mappingAt(Address address) const {
  const auto after = mappings_.upper_bound(address);
  require(after != mappings_.begin() &&
          std::prev(after)->second.allocation->range.contains(address));
  return std::prev(after)->second;
}

AccessRights VirtualMemory::access(Address address, int device) const {
  const std::lock_guard lock(mutex_);
  return mappingAt(address).access[device];
}

std::shared_ptr<PhysicalMemory> VirtualMemory::memoryAt(Address address) const {
  const std::lock_guard lock(mutex_);
  return mappingAt(address).memory;
}

VirtualMemory& virtualMemory() { return immortal<VirtualMemory>(); }

}  // namespace hostwarp::core
