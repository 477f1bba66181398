// The address space of device memory.
//
// Device addresses lie in a reserved window that the host cannot touch. Each device has a view of
// the window at a fixed offset, which its kernels add to every address: there they find the pages
// that the device may use, and nothing else. With several devices, one more view shows all pages
// to copies and fills.
#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <span>

#include "core/memory/range_allocator.h"
#include "os/pages.h"

namespace hostwarp::core {

constexpr uint64_t kPageBytes = 4096;
// The unit in which the window is mapped: a huge page, and the GPU's own granularity.
constexpr uint64_t kChunkBytes = 2 << 20;

// The values are those of CUmemAccess_flags.
enum class AccessRights : uint8_t { None = 0, Read = 1, ReadWrite = 3 };

class Window {
 public:
  Window();

  Range extent() const { return extent_; }
  bool contains(Address address) const { return extent_.contains(address); }
  uint64_t hostOffset(int device) const { return (device + 1) * stride_; }
  std::byte* bytesAt(Address address) const {
    return reinterpret_cast<std::byte*>(address + views_ * stride_);
  }

  // Takes the wanted address if it is free. Otherwise it prefers addresses that have not been in
  // use lately, so that a kernel which uses freed memory faults.
  Range reserve(uint64_t size, uint64_t alignment = kChunkBytes, Address wanted = 0);
  void release(Range range);

  // Private pages can be huge ones, but only one view can show them.
  bool canMapPrivate() const { return views_ == 1; }
  void mapPrivate(Range range) const;
  // No device has access yet.
  void mapShared(Range range, const os::Pages& pages, bool visibleToHost) const;
  void setAccess(Range range, int device, AccessRights access) const;
  // The first address from `range.begin` on where the device lacks the access. If the whole range
  // is accessible, the result is at or beyond its end.
  Address endOfAccess(Range range, int device, AccessRights access) const;

  // These exchange the pages of mapped device memory, in whole pages, and keep each device's
  // access.
  void replace(Address address, const os::Pages& pages) const;
  void replaceWithFreshPages(Range range) const;
  // Copies the first `bytes` of `source` into the zeroed `target`, and maps `target` at each
  // address. Work that touches the pages meanwhile waits, so no write is lost. With no source,
  // there must be one address, and the bytes are copied from there.
  void move(std::span<const Address> addresses, const os::Pages* source, const os::Pages& target,
            uint64_t bytes) const;

  // Returns the range's whole pages to the system. They stay mapped.
  void discard(Range range) const;
  void unmap(Range range) const;

 private:
  void restoreAccess(Range range) const;
  std::atomic_ref<AccessRights> accessAt(Address address, int device) const;
  void noteAccess(Range range, int device, AccessRights access) const;

  const int devices_;
  const int views_;
  Range extent_;
  uint64_t stride_ = 0;
  AccessRights* chunkAccess_ = nullptr;  // For each chunk and device.

  std::mutex mutex_;
  RangeAllocator free_{kChunkBytes};
  Address fresh_ = 0;  // The end of the latest reservation.
};

Window& window();

}  // namespace hostwarp::core
