#include "core/memory/heap.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "check/checker.h"
#include "core/memory/checking.h"

namespace hostwarp::core {
namespace {

constexpr uint64_t kLargestSmallBlock = kChunkBytes / 2;
constexpr uint64_t kQuarantineBytes = 64 << 20;
constexpr uint64_t kLargestGap = 64 << 10;

// Addresses that are the owner's until it is destroyed.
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
  Chunk(const Heap& heap, uint64_t size) : charge_(heap.budget_, size), range_(size) {
    if (!heap.visibleToHost_ && window().canMapPrivate()) {
      window().mapPrivate(range_);
      return;
    }
    window().mapShared(range_, os::SharedPages(size), heap.visibleToHost_);
    for (int device = 0; device < settings().devices; ++device)
      if (heap.access_[device] != Access::None) setAccess(device, heap.access_[device]);
  }

  Range range() const { return range_; }
  // The gap at its end keeps a chunk's free space from merging with the next one's.
  Range roomForSmallBlocks() const { return {range_.begin, range_.size - kAllocationAlignment}; }
  void setAccess(int device, Access access) const { window().setAccess(range_, device, access); }

  size_t smallBlocks = 0;

 private:
  Budget::Charge charge_;
  Reservation range_;
};

std::shared_ptr<Heap> Heap::onDevice(int device, Budget& budget) {
  DeviceAccess access{};
  access[device] = Access::ReadWrite;
  return std::make_shared<Heap>(budget, /*visibleToHost=*/false, access);
}

std::shared_ptr<Heap> Heap::onHost() {
  DeviceAccess access;
  access.fill(Access::ReadWrite);
  return std::make_shared<Heap>(Budget::ofMachine(), /*visibleToHost=*/true, access);
}

Heap::Heap(Budget& budget, bool visibleToHost, const DeviceAccess& access)
    : budget_(budget), visibleToHost_(visibleToHost), access_(access) {}

Heap::~Heap() = default;

Block Heap::allocate(uint64_t size, uint64_t alignment) {
  require(size <= settings().totalMemory, CUDA_ERROR_OUT_OF_MEMORY);
  struct Owner {
    Owner(std::shared_ptr<Heap> heap, Range range) : heap(std::move(heap)), range(range) {}
    ~Owner() { heap->release(range); }
    Owner(const Owner&) = delete;

    std::shared_ptr<Heap> heap;
    Range range;
  };
  // The checker can always tell an overrun that lands in a gap.
  const uint64_t usedBytes = size;
  if (checker()) size += std::clamp(size, kAllocationAlignment, kLargestGap);
  // It protects whole pages from the host.
  if (checker() && visibleToHost_) alignment = std::max(alignment, kPageBytes);
  std::unique_lock lock(mutex_);
  const bool isSmall = size <= kLargestSmallBlock && alignment < kLargestSmallBlock;
  const Range range =
      isSmall ? allocateSmall(size, alignment) : addChunk(roundUp(size, kChunkBytes)).range();
  lock.unlock();
  if (checker()) checker()->onBlockTaken(range.begin, usedBytes, visibleToHost_);
  const auto owner = std::make_shared<Owner>(shared_from_this(), range);
  return {owner, &owner->range};
}

Range Heap::allocateSmall(uint64_t size, uint64_t alignment) {
  std::optional<Range> range = smallBlocks_.allocate(size, alignment);
  if (!range) {
    smallBlocks_.release(addChunk(kChunkBytes).roomForSmallBlocks());
    range = smallBlocks_.allocate(size, alignment);
  }
  Chunk& chunk = chunkOf(range->begin);
  ++chunk.smallBlocks;
  if (&chunk == spare_) spare_ = nullptr;
  return *range;
}

void Heap::release(Range range) {
  if (checker()) checker()->onBlockReturned(range.begin);
  const std::lock_guard lock(mutex_);
  if (chunkOf(range.begin).smallBlocks == 0) return removeChunk(range.begin);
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
  if (--chunk.smallBlocks > 0) return;
  dropSpare();
  spare_ = &chunk;
}

Heap::Chunk& Heap::addChunk(uint64_t size) {
  auto chunk = std::make_unique<Chunk>(*this, size);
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

Access Heap::access(int device) const {
  const std::lock_guard lock(mutex_);
  return access_[device];
}

void Heap::setAccess(int device, Access access) {
  const std::lock_guard lock(mutex_);
  access_[device] = access;
  for (const auto& entry : chunks_) entry.second->setAccess(device, access);
}

uint64_t Heap::reservedBytes() const {
  const std::lock_guard lock(mutex_);
  return reservedBytes_;
}

}  // namespace hostwarp::core
