#include "core/memory/heap.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "check/checker.h"
#include "core/memory/checking.h"
#include "os/shared_pages.h"

namespace hostwarp::core {
namespace {

constexpr uint64_t kLargestSmallBlock = kChunkBytes / 2;
constexpr uint64_t kQuarantineBytes = 64 << 20;
constexpr uint64_t kLargestGap = 64 << 10;
// Beyond this many small blocks, rounding each up to a page would waste too much memory.
constexpr size_t kMostSmallShareableBlocks = 1 << 16;

// A range of the window that is unmapped and released on destruction.
struct Reservation : Range {
  explicit Reservation(uint64_t size) : Range(window().reserve(size)) {}
  ~Reservation() {
    window().unmap(*this);
    window().release(*this);
  }
  Reservation(const Reservation&) = delete;
};

}  // namespace

class Heap::Chunk {
 public:
  Chunk(const Heap& heap, uint64_t size, bool isCharged)
      : charge_(heap.budget_, isCharged ? size : 0), range_(size) {
    if (!heap.visibleToHost_ && window().canMapPrivate()) {
      window().mapPrivate(range_);
      return;
    }
    window().mapShared(range_, os::SharedPages(size), heap.visibleToHost_);
    for (int device = 0; device < settings().devices; ++device)
      if (heap.access_[device] != AccessRights::None) setAccess(device, heap.access_[device]);
  }

  Range range() const { return range_; }
  // The gap at its end keeps a chunk's free space from merging with the next one's.
  Range roomForSmallBlocks() const { return {range_.begin, range_.size - kAllocationAlignment}; }
  void setAccess(int device, AccessRights access) const {
    window().setAccess(range_, device, access);
  }

  size_t smallBlocks = 0;

 private:
  Budget::Charge charge_;
  Reservation range_;
};

std::shared_ptr<Heap> Heap::onDevice(int device, Budget& budget) {
  DeviceAccess access{};
  access[device] = AccessRights::ReadWrite;
  return std::make_shared<Heap>(budget, /*visibleToHost=*/false, access);
}

std::shared_ptr<Heap> Heap::onHost() {
  DeviceAccess access;
  access.fill(AccessRights::ReadWrite);
  return std::make_shared<Heap>(Budget::ofMachine(), /*visibleToHost=*/true, access);
}

Heap::Heap(Budget& budget, bool visibleToHost, const DeviceAccess& access)
    : budget_(budget), visibleToHost_(visibleToHost), access_(access) {}

Heap::~Heap() = default;

HeapBlock Heap::allocate(uint64_t size, uint64_t alignment) {
  require(size <= settings().totalMemory, CUDA_ERROR_OUT_OF_MEMORY);
  // A red zone after each block lets the checker find overruns even without knowing the pointer.
  const uint64_t usedBytes = size;
  if (checker()) size += std::clamp(size, kAllocationAlignment, kLargestGap);
  // The checker protects host-visible memory by whole pages.
  if (checker() && visibleToHost_) alignment = std::max(alignment, kPageBytes);
  if (alignment >= kPageBytes) size = roundUp(size, kPageBytes);
  std::unique_lock lock(mutex_);
  const bool isSmall = size <= kLargestSmallBlock && alignment < kLargestSmallBlock;
  const Range range =
      isSmall ? allocateSmall(size, alignment) : addChunk(roundUp(size, kChunkBytes)).range();
  lock.unlock();
  if (checker()) checker()->onBlockTaken(range.begin, usedBytes, visibleToHost_);
  return own(range);
}

HeapBlock Heap::own(Range range) {
  struct Owner {
    Owner(std::shared_ptr<Heap> heap, Range range) : heap(std::move(heap)), range(range) {}
    ~Owner() { heap->release(range); }
    Owner(const Owner&) = delete;

    std::shared_ptr<Heap> heap;
    Range range;
  };
  const auto owner = std::make_shared<Owner>(shared_from_this(), range);
  return {owner, &owner->range};
}

HeapBlock Heap::allocateShareable(uint64_t size) {
  const bool isPacked = size < kPageBytes && smallBlockCount_ >= kMostSmallShareableBlocks;
  return allocate(size, isPacked ? kAllocationAlignment : kPageBytes);
}

os::Segment::Name Heap::share(Range block, uint64_t usedBytes) {
  if (block.begin % kPageBytes != 0 || block.size % kPageBytes != 0) {
    fail(CUDA_ERROR_MAP_FAILED,
         "cannot export an allocation that shares its page with others, as tiny ones do once there "
         "are very many; allocate at least 4096 bytes");
  }
  const std::lock_guard lock(mutex_);
  if (const auto found = segments_.find(block.begin); found != segments_.end())
    return found->second->name();
  std::unique_ptr<os::Segment> segment = os::Segment::create(roundUp(usedBytes, kPageBytes));
  window().move({&block.begin, 1}, nullptr, *segment, usedBytes);
  return (segments_[block.begin] = std::move(segment))->name();
}

bool Heap::isShared(Range block) const {
  const std::lock_guard lock(mutex_);
  return segments_.contains(block.begin);
}

HeapBlock Heap::adopt(std::unique_ptr<os::Segment> segment) {
  HeapBlock block;  // Declared before the lock, since releasing a block takes the mutex.
  const std::lock_guard lock(mutex_);
  // The rest of the chunk stays mapped, so an overrun behaves as it does in any other chunk.
  block = own(addChunk(roundUp(segment->size(), kChunkBytes), /*isCharged=*/false).range());
  window().replace(block->begin, *segment);
  segments_[block->begin] = std::move(segment);
  return block;
}

Range Heap::allocateSmall(uint64_t size, uint64_t alignment) {
  std::optional<Range> range = smallBlocks_.allocate(size, alignment);
  if (!range) {
    smallBlocks_.release(addChunk(kChunkBytes).roomForSmallBlocks());
    range = smallBlocks_.allocate(size, alignment);
  }
  Chunk& chunk = chunkOf(range->begin);
  ++chunk.smallBlocks;
  ++smallBlockCount_;
  if (&chunk == spare_) spare_ = nullptr;
  return *range;
}

void Heap::release(Range range) {
  if (checker()) checker()->onBlockReturned(range.begin);
  const std::lock_guard lock(mutex_);
  const auto shared = segments_.extract(range.begin);
  if (chunkOf(range.begin).smallBlocks == 0) return removeChunk(range.begin);
  try {
    if (shared) window().replaceWithFreshPages({range.begin, shared.mapped()->size()});
  } catch (const std::system_error&) {
    return;  // A peer may still see these pages, so leak them.
  }
  if (!checker()) return releaseSmall(range);
  quarantinedBytes_ += quarantine_.emplace_back(range).size;
  shrinkQuarantine(kQuarantineBytes);
}

void Heap::shrinkQuarantine(uint64_t bytesToKeep) {
  for (; quarantinedBytes_ > bytesToKeep; quarantine_.pop_front()) {
    quarantinedBytes_ -= quarantine_.front().size;
    releaseSmall(quarantine_.front());
  }
}

void Heap::releaseSmall(Range range) {
  Chunk& chunk = chunkOf(range.begin);
  smallBlocks_.release(range);
  --smallBlockCount_;
  if (--chunk.smallBlocks > 0) return;
  dropSpare();
  spare_ = &chunk;
}

Heap::Chunk& Heap::addChunk(uint64_t size, bool isCharged) {
  auto chunk = std::make_unique<Chunk>(*this, size, isCharged);
  reservedBytes_ += size;
  const Address begin = chunk->range().begin;
  return *(chunks_[begin] = std::move(chunk));
}

void Heap::removeChunk(Address begin) {
  reservedBytes_ -= chunks_.extract(begin).mapped()->range().size;
}

Heap::Chunk& Heap::chunkOf(Address address) {
  return *std::prev(chunks_.upper_bound(address))->second;
}

void Heap::dropSpare() {
  if (!spare_) return;
  smallBlocks_.claim(spare_->roomForSmallBlocks());
  removeChunk(std::exchange(spare_, nullptr)->range().begin);
}

void Heap::trim() {
  const std::lock_guard lock(mutex_);
  shrinkQuarantine(0);
  dropSpare();
}

AccessRights Heap::access(int device) const {
  const std::lock_guard lock(mutex_);
  return access_[device];
}

void Heap::setAccess(int device, AccessRights access) {
  const std::lock_guard lock(mutex_);
  access_[device] = access;
  for (const auto& entry : chunks_) entry.second->setAccess(device, access);
}

uint64_t Heap::reservedBytes() const {
  const std::lock_guard lock(mutex_);
  return reservedBytes_;
}

}  // namespace hostwarp::core
