#include "core/memory/window.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <cstring>

#include "core/immortal.h"
#include "core/settings.h"
#include "core/status.h"

namespace hostwarp::core {
namespace {

constexpr uint64_t kAddressBudget = uint64_t{1} << 41;  // For the window and all its views.
constexpr uint64_t kSmallestWindow = 64 * kChunkBytes;
constexpr int kReserved = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

void* pointerTo(Address address) { return reinterpret_cast<void*>(address); }

void requireSystem(bool succeeded, const char* call) {
  if (succeeded) return;
  fail(CUDA_ERROR_OUT_OF_MEMORY,
       fmt::format("cannot get device memory: {}: {}", call, std::strerror(errno)));
}

// A child cannot use CUDA, and sharing pages with it would make ours copy-on-write.
void mapAt(Address address, uint64_t size, int protection, int flags, int file, uint64_t offset) {
  void* start = pointerTo(address);
  requireSystem(mmap(start, size, protection, flags | MAP_FIXED, file, offset) == start, "mmap");
  madvise(start, size, MADV_DONTFORK);
}

// One sparse file backs all shared pages, so that their number is not bound by that of descriptors.
struct MemoryFile {
  MemoryFile() : descriptor(memfd_create("hostwarp", MFD_CLOEXEC)) {
    requireSystem(descriptor >= 0, "memfd_create");
    free.release({0, kAddressBudget});
  }

  const int descriptor;
  std::mutex mutex;
  RangeAllocator free{kChunkBytes};
  uint64_t length = 0;
};

}  // namespace

SharedPages::SharedPages(uint64_t size) {
  auto& file = immortal<MemoryFile>();
  const std::lock_guard lock(file.mutex);
  const std::optional<Range> extent = file.free.allocate(size);
  require(extent.has_value(), CUDA_ERROR_OUT_OF_MEMORY);
  extent_ = *extent;
  if (extent_.end() <= file.length) return;
  const bool grown = ftruncate(file.descriptor, extent_.end()) == 0;
  if (!grown) file.free.release(extent_);
  requireSystem(grown, "ftruncate");
  file.length = extent_.end();
}

SharedPages::~SharedPages() {
  auto& file = immortal<MemoryFile>();
  fallocate(file.descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, extent_.begin, size());
  const std::lock_guard lock(file.mutex);
  file.free.release(extent_);
}

Window::Window() : devices_(settings().devices), views_(devices_ > 1 ? devices_ + 1 : 1) {
  // Sanitizers and `ulimit -v` leave less room, so try smaller windows too.
  for (uint64_t size = std::bit_floor(kAddressBudget / (views_ + 1));; size /= 2) {
    // A host pointer plus the stride must hit nothing. Allocators that keep their regions a power
    // of two apart, as AddressSanitizer's does, would defeat a round stride.
    stride_ = size + size / 64;
    void* start = mmap(nullptr, (views_ + 1) * stride_, PROT_NONE, kReserved, -1, 0);
    requireSystem(start != MAP_FAILED || size > kSmallestWindow, "mmap");
    if (start == MAP_FAILED) continue;
    extent_ = {roundUp(reinterpret_cast<Address>(start), kChunkBytes), size};
    free_.release(extent_);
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
  require(range.has_value(), CUDA_ERROR_OUT_OF_MEMORY);
  fresh_ = range->end();
  return *range;
}

void Window::release(Range range) {
  const std::lock_guard lock(mutex_);
  free_.release(range);
}

void Window::mapPrivate(Range range) const {
  const Address view = range.begin + hostOffset(0);
  mapAt(view, range.size, PROT_READ | PROT_WRITE, kReserved, -1, 0);
  madvise(pointerTo(view), range.size, MADV_HUGEPAGE);
}

void Window::mapShared(Range range, const SharedPages& pages, bool visibleToHost) const {
  for (int view = visibleToHost ? 0 : 1; view <= views_; ++view) {
    const bool isDevices = view >= 1 && view <= devices_;
    mapAt(range.begin + view * stride_, range.size, isDevices ? PROT_NONE : PROT_READ | PROT_WRITE,
          MAP_SHARED, immortal<MemoryFile>().descriptor, pages.extent_.begin);
  }
}

void Window::setAccess(Range range, int device, Access access) const {
  const int protection = access == Access::None   ? PROT_NONE
                         : access == Access::Read ? PROT_READ
                                                  : PROT_READ | PROT_WRITE;
  void* start = pointerTo(range.begin + hostOffset(device));
  requireSystem(mprotect(start, range.size, protection) == 0, "mprotect");
}

void Window::discard(Range range) const {
  const Address begin = roundUp(range.begin, kPageBytes),
                end = range.end() / kPageBytes * kPageBytes;
  if (begin < end)
    madvise(bytesAt(begin), end - begin, canMapPrivate() ? MADV_DONTNEED : MADV_REMOVE);
}

void Window::unmap(Range range) const {
  for (int view = 0; view <= views_; ++view) {
    // If this fails, the pages just stay until the range is mapped again.
    (void)mmap(pointerTo(range.begin + view * stride_), range.size, PROT_NONE,
               kReserved | MAP_FIXED, -1, 0);
  }
}

Window& window() { return immortal<Window>(); }

}  // namespace hostwarp::core
