#include "core/memory/window.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "core/immortal.h"
#include "core/settings.h"
#include "core/status.h"
#include "engine/fault_guard.h"
#include "os/limits.h"
#include "os/shared_pages.h"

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

// A forked child cannot use CUDA, and sharing pages with it would make ours copy-on-write.
void hideFromChildren(void* start, uint64_t size) { madvise(start, size, MADV_DONTFORK); }

void protect(void* start, uint64_t size, AccessRights access) {
  const int protection = access == AccessRights::None   ? PROT_NONE
                         : access == AccessRights::Read ? PROT_READ
                                                        : PROT_READ | PROT_WRITE;
  requireSystem(mprotect(start, size, protection) == 0);
}

// A temporary mapping of pages, outside the window.
class ScratchMapping {
 public:
  explicit ScratchMapping(const os::Pages& pages) : ScratchMapping(pages.size()) {
    pages.mapAt(start_);
  }
  ~ScratchMapping() { munmap(start_, size_); }
  ScratchMapping(const ScratchMapping&) = delete;

  std::byte* bytes() const { return static_cast<std::byte*>(start_); }

 private:
  explicit ScratchMapping(uint64_t size)
      : size_(size), start_(mmap(nullptr, size, PROT_NONE, kReserved, -1, 0)) {
    requireSystem(start_ != MAP_FAILED);
  }

  const uint64_t size_;
  void* const start_;
};

// Skips pages that hold only zeros, so that they take no memory in the zeroed target.
void copyToZeros(std::byte* to, const std::byte* from, uint64_t bytes) {
  static constexpr std::byte kZeros[kPageBytes] = {};
  for (uint64_t offset = 0; offset < bytes; offset += kPageBytes) {
    const uint64_t length = std::min(kPageBytes, bytes - offset);
    if (std::memcmp(from + offset, kZeros, length) != 0)
      std::memcpy(to + offset, from + offset, length);
  }
}

// Under `ulimit -v`, set aside the workers' addresses, and leave half of the rest to the program.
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
    // A host pointer plus the stride must not hit mapped memory. With a power-of-two stride it
    // could, under allocators that keep their regions a power of two apart, as AddressSanitizer's
    // does.
    stride_ = size + size / 64;
    void* start = mmap(nullptr, (views_ + 1) * stride_, PROT_NONE, kReserved, -1, 0);
    requireSystem(start != MAP_FAILED || size > kSmallestWindow);
    if (start == MAP_FAILED) continue;
    extent_ = {roundUp(reinterpret_cast<Address>(start), kChunkBytes), size};
    free_.release(extent_);
    // Unlike new, calloc touches none of the pages.
    chunkAccess_ = static_cast<AccessRights*>(std::calloc(size / kChunkBytes, devices_));
    requireSystem(chunkAccess_ != nullptr);
    return;
  }
}

Range Window::reserve(uint64_t size, uint64_t alignment, Address wanted) {
  const std::lock_guard lock(mutex_);
  if (wanted != 0 && wanted % alignment == 0 && free_.claim({wanted, size})) return {wanted, size};
  // Prefer the window's lowest quarter, since stray host pointers land at its upper end.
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
  noteAccess(range, 0, AccessRights::ReadWrite);
}

void Window::mapShared(Range range, const os::Pages& pages, bool visibleToHost) const {
  for (int view = visibleToHost ? 0 : 1; view <= views_; ++view) {
    void* start = pointerTo(range.begin + view * stride_);
    pages.mapAt(start);
    hideFromChildren(start, range.size);
  }
  for (int device = 0; device < devices_; ++device) setAccess(range, device, AccessRights::None);
}

void Window::setAccess(Range range, int device, AccessRights access) const {
  protect(pointerTo(range.begin + hostOffset(device)), range.size, access);
  noteAccess(range, device, access);
}

std::atomic_ref<AccessRights> Window::accessAt(Address address, int device) const {
  return std::atomic_ref(chunkAccess_[(address - extent_.begin) / kChunkBytes * devices_ + device]);
}

void Window::noteAccess(Range range, int device, AccessRights access) const {
  for (Address chunk = range.begin; chunk < range.end(); chunk += kChunkBytes)
    accessAt(chunk, device).store(access, std::memory_order_relaxed);
}

Address Window::endOfAccess(Range range, int device, AccessRights access) const {
  Address end = range.begin;
  while (end - range.begin < range.size && contains(end) &&
         accessAt(end, device).load(std::memory_order_relaxed) >= access)
    end = roundUp(end + 1, kChunkBytes);
  return end;
}

void Window::restoreAccess(Range range) const {
  if (views_ > devices_) protect(bytesAt(range.begin), range.size, AccessRights::ReadWrite);
  for (int device = 0; device < devices_; ++device)
    protect(pointerTo(range.begin + hostOffset(device)), range.size, accessAt(range.begin, device));
}

void Window::replace(Address address, const os::Pages& pages) const {
  for (int view = views_; view >= 1; --view) {
    void* start = pointerTo(address + view * stride_);
    pages.mapAt(start);
    hideFromChildren(start, pages.size());
  }
  restoreAccess({address, pages.size()});
}

void Window::replaceWithFreshPages(Range range) const {
  if (canMapPrivate()) return mapPrivate(range);
  replace(range.begin, os::SharedPages(range.size));
}

void Window::move(std::span<const Address> addresses, const os::Pages* source,
                  const os::Pages& target, uint64_t bytes) const {
  const ScratchMapping to(target);
  std::optional<ScratchMapping> from;
  if (source) from.emplace(*source);
  // The rest of a shared chunk would keep the old pages alive, so map them again to free them
  // later.
  void* old = source || canMapPrivate()
                  ? MAP_FAILED
                  : mremap(bytesAt(addresses.front()), 0, target.size(), MREMAP_MAYMOVE);
  const auto unmapOld = [&](void* start) { munmap(start, target.size()); };
  const std::unique_ptr<void, decltype(unmapOld)> oldPages(old == MAP_FAILED ? nullptr : old,
                                                           unmapOld);
  const engine::FaultsHeldBack held;
  try {
    // No view may show the old pages once another shows the new. The last view may stay readable
    // for the copy, since replace() starts with it.
    for (const Address address : addresses) {
      for (int view = 1; view <= views_; ++view) {
        protect(pointerTo(address + view * stride_), target.size(),
                view == views_ && !source ? AccessRights::Read : AccessRights::None);
      }
    }
    copyToZeros(to.bytes(), from ? from->bytes() : bytesAt(addresses.front()), bytes);
    for (const Address address : addresses) replace(address, target);
  } catch (const std::system_error&) {
    for (const Address address : addresses) restoreAccess({address, target.size()});
    throw;
  }
  if (oldPages) madvise(oldPages.get(), target.size(), MADV_REMOVE);
}

void Window::discard(Range range) const {
  const Address begin = roundUp(range.begin, kPageBytes),
                end = range.end() / kPageBytes * kPageBytes;
  if (begin < end)
    madvise(bytesAt(begin), end - begin, canMapPrivate() ? MADV_DONTNEED : MADV_REMOVE);
}

void Window::unmap(Range range) const {
  for (int device = 0; device < devices_; ++device) noteAccess(range, device, AccessRights::None);
  for (int view = 0; view <= views_; ++view) {
    // If this fails, the pages just stay until the range is mapped again.
    (void)mmap(pointerTo(range.begin + view * stride_), range.size, PROT_NONE,
               kReserved | MAP_FIXED, -1, 0);
  }
}

Window& window() { return immortal<Window>(); }

}  // namespace hostwarp::core
