#include "core/memory/window.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>

#include "core/immortal.h"
#include "core/settings.h"
#include "core/status.h"
#include "os/limits.h"

namespace hostwarp::core {
namespace {

constexpr uint64_t kAddressBudget = uint64_t{1} << 41;  // For the window and all its views.
constexpr uint64_t kSmallestWindow = 64 * kChunkBytes;
constexpr uint64_t kAddressesOfRunningBlock = uint64_t{4} << 30;  // See engine/workspace.h.
constexpr int kReserved = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

void* pointerTo(Address address) { return reinterpret_cast<void*>(address); }

void requireSystem(bool succeeded) {
  if (!succeeded) throw os::failure("cannot get device memory");
}

// A child cannot use CUDA, and sharing pages with it would make ours copy-on-write.
void hideFromChildren(void* start, uint64_t size) { madvise(start, size, MADV_DONTFORK); }

// Under `ulimit -v`, each worker's running block comes first. Half of the rest is the program's.
uint64_t addressBudget() {
  const uint64_t limit = os::addressLimit();
  const uint64_t forBlocks = settings().workers * kAddressesOfRunningBlock;
  return std::min(kAddressBudget, (limit > forBlocks ? limit - forBlocks : limit) / 2);
}

}  // namespace

Window::Window() : devices_(settings().devices), views_(devices_ > 1 ? devices_ + 1 : 1) {
  const uint64_t largest = std::bit_floor(addressBudget() / (views_ + 1));
  // Sanitizers and valgrind leave less room, so try smaller windows too.
  for (uint64_t size = std::max(largest, kSmallestWindow);; size /= 2) {
    // A host pointer plus the stride must hit nothing. Allocators that keep their regions a power
    // of two apart, as AddressSanitizer's does, would defeat a round stride.
    stride_ = size + size / 64;
    void* start = mmap(nullptr, (views_ + 1) * stride_, PROT_NONE, kReserved, -1, 0);
    requireSystem(start != MAP_FAILED || size > kSmallestWindow);
    if (start == MAP_FAILED) continue;
    extent_ = {roundUp(reinterpret_cast<Address>(start), kChunkBytes), size};
    free_.release(extent_);
    // Unlike new, calloc touches none of the pages.
    chunkAccess_ = static_cast<Access*>(std::calloc(size / kChunkBytes, devices_));
    requireSystem(chunkAccess_ != nullptr);
    return;
  }
}

Range Window::reserve(uint64_t size, uint64_t alignment, Address wanted) {
  const std::lock_guard lock(mutex_);
  if (wanted != 0 && wanted % alignment == 0 && free_.claim({wanted, size})) return {wanted, size};
  // The window's upper end stays empty if it can: stray host pointers land there.
  std::optional<Range> range = Range{roundUp(fresh_, alignment), size};
  if (!Range{extent_.begin, extent_.size / 4}.contains(*range) || !free_.claim(*range))
    range = free_.allocate(size, alignment);
  if (!range && os::addressLimit() != os::kUnlimited)
    throw os::failure("cannot get device memory", ENOMEM);
  require(range.has_value(), CUDA_ERROR_OUT_OF_MEMORY);
  fresh_ = range->end();
  return *range;
}

void Window::release(Range range) {
  const std::lock_guard lock(mutex_);
  free_.release(range);
}

void Window::mapPrivate(Range range) const {
  void* view = pointerTo(range.begin + hostOffset(0));
  requireSystem(mmap(view, range.size, PROT_READ | PROT_WRITE, kReserved | MAP_FIXED, -1, 0) ==
                view);
  hideFromChildren(view, range.size);
  madvise(view, range.size, MADV_HUGEPAGE);
  noteAccess(range, 0, Access::ReadWrite);
}

void Window::mapShared(Range range, const os::SharedPages& pages, bool visibleToHost) const {
  for (int view = visibleToHost ? 0 : 1; view <= views_; ++view) {
    void* start = pointerTo(range.begin + view * stride_);
    pages.mapAt(start);
    hideFromChildren(start, range.size);
  }
  for (int device = 0; device < devices_; ++device) setAccess(range, device, Access::None);
}

void Window::setAccess(Range range, int device, Access access) const {
  const int protection = access == Access::None   ? PROT_NONE
                         : access == Access::Read ? PROT_READ
                                                  : PROT_READ | PROT_WRITE;
  void* start = pointerTo(range.begin + hostOffset(device));
  requireSystem(mprotect(start, range.size, protection) == 0);
  noteAccess(range, device, access);
}

std::atomic_ref<Access> Window::accessAt(Address address, int device) const {
  return std::atomic_ref(chunkAccess_[(address - extent_.begin) / kChunkBytes * devices_ + device]);
}

void Window::noteAccess(Range range, int device, Access access) const {
  for (Address chunk = range.begin; chunk < range.end(); chunk += kChunkBytes)
    accessAt(chunk, device).store(access, std::memory_order_relaxed);
}

Address Window::endOfAccess(Range range, int device, Access access) const {
  Address end = range.begin;
  while (end - range.begin < range.size && contains(end) &&
         accessAt(end, device).load(std::memory_order_relaxed) >= access)
    end = roundUp(end + 1, kChunkBytes);
  return end;
}

void Window::discard(Range range) const {
  const Address begin = roundUp(range.begin, kPageBytes),
                end = range.end() / kPageBytes * kPageBytes;
  if (begin < end)
    madvise(bytesAt(begin), end - begin, canMapPrivate() ? MADV_DONTNEED : MADV_REMOVE);
}

void Window::unmap(Range range) const {
  for (int device = 0; device < devices_; ++device) noteAccess(range, device, Access::None);
  for (int view = 0; view <= views_; ++view) {
    // If this fails, the pages just stay until the range is mapped again.
    (void)mmap(pointerTo(range.begin + view * stride_), range.size, PROT_NONE,
               kReserved | MAP_FIXED, -1, 0);
  }
}

Window& window() { return immortal<Window>(); }

}  // namespace hostwarp::core
