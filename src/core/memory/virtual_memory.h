// The virtual memory API: addresses and physical memory are allocated separately, then mapped.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <ranges>

#include "core/handles.h"
#include "core/memory/allocation.h"
#include "os/page_file.h"

namespace hostwarp::core {

class PhysicalMemory : public Published<PhysicalMemory, CUmemGenericAllocationHandle> {
 public:
  PhysicalMemory(uint64_t size, const CUmemAllocationProp& properties, Budget& budget);
  // Another process's, which is charged to no budget.
  PhysicalMemory(std::unique_ptr<os::PageFile> file, const CUmemAllocationProp& properties);

  const CUmemAllocationProp properties;
  std::atomic<int> references = 1;  // The program's references. Mappings also keep it alive.

 private:
  friend class VirtualMemory;  // VirtualMemory's mutex guards the members below.

  const os::Pages& pages() const { return file_ ? *file_ : *ownPages_; }

  Budget::Charge charge_;
  // Programs ask for shareable memory whether or not they share it, and each file uses a
  // descriptor. So the pages move to a file only when they are exported.
  std::unique_ptr<os::Pages> ownPages_;
  std::unique_ptr<os::PageFile> file_;
};

class VirtualMemory {
 public:
  Address reserve(uint64_t size, uint64_t alignment, Address wanted);
  void release(Range range);

  void map(Range range, std::shared_ptr<PhysicalMemory> memory);
  // These take whole mappings. Access cannot be set where there is a gap between them.
  void unmap(Range range);
  void setAccess(Range range, int device, AccessRights access);

  // Returns a new descriptor each time.
  os::Descriptor descriptorFor(PhysicalMemory& memory, const os::PageFile::Label& label);

  AccessRights access(Address address, int device) const;
  std::shared_ptr<PhysicalMemory> memoryAt(Address address) const;

 private:
  struct Mapping {
    std::shared_ptr<Allocation> allocation;
    std::shared_ptr<PhysicalMemory> memory;
    DeviceAccess access{};
  };
  using Mappings = std::map<Address, Mapping>;

  bool isReserved(Range range) const;
  std::ranges::subrange<Mappings::iterator> mappingsIn(Range range);
  const Mapping& mappingAt(Address address) const;

  mutable std::mutex mutex_;
  std::map<Address, Range> reservations_;
  Mappings mappings_;
};

VirtualMemory& virtualMemory();

}  // namespace hostwarp::core
