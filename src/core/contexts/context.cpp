#include "core/contexts/context.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

#include "core/contexts/device_limits.h"
#include "core/memory/managed_advice.h"

namespace hostwarp::core {
namespace {

CUcontext newHandle() { return reinterpret_cast<CUcontext>(newHandleValue()); }

// Faults the pages in, as pinning them does.
bool isAccessible(Range range, bool writable) {
  const Address begin = range.begin / kPageBytes * kPageBytes;
  void* pages = reinterpret_cast<void*>(begin);
  const uint64_t size = range.end() - begin;
  constexpr int kPopulateRead = 22, kPopulateWrite = 23;  // Newer than glibc 2.28's headers.
  if (madvise(pages, size, writable ? kPopulateWrite : kPopulateRead) == 0) return true;
  const bool kernelCanPopulate = madvise(pages, 0, kPopulateRead) == 0;
  return !kernelCanPopulate && msync(pages, size, MS_ASYNC) == 0;
}

}  // namespace

Context::Context(Device& device, CUcontext handle, unsigned flags)
    : Published(handle),
      device_(device),
      id_(newId()),
      multiprocessors_(multiprocessorCount()),
      flags_(flags),
      deviceMemory_(Heap::onDevice(device.ordinal(), device.budget())) {}

std::shared_ptr<Context> Context::open(Context* created) {
  std::shared_ptr<Context> context(created);
  publish(context);
  return context;
}

std::shared_ptr<Context> Context::create(Device& device, unsigned flags) {
  checkFlags(flags);
  device.faults().requireNone();
  return open(new Context(device, newHandle(), flags));
}

std::shared_ptr<Context> Context::createPrimary(Device& device, unsigned flags) {
  return open(new Context(device, device.primary().handle(), flags));
}

std::shared_ptr<Context> Context::createGreen(const std::shared_ptr<Context>& primary,
                                              int multiprocessors) {
  auto* created = new Context(primary->device_, newHandle(), 0);
  created->primary_ = primary;
  created->multiprocessors_ = multiprocessors;
  std::shared_ptr<Context> green = open(created);
  const std::lock_guard lock(primary->mutex_);
  primary->greenContexts_.push_back(green);
  primary->hasHadGreenContexts_ = true;
  return green;
}

std::vector<std::shared_ptr<Context>> Context::greenContexts() {
  const std::lock_guard lock(mutex_);
  return greenContexts_;
}

void Context::callOnDestroy(Ending ending) {
  const std::lock_guard lock(mutex_);
  if (std::ranges::find(endings_, ending) == endings_.end()) endings_.push_back(ending);
}

std::vector<Context::Ending> Context::takeEndings() {
  const std::lock_guard lock(mutex_);
  return std::exchange(endings_, {});
}

void Context::destroy() {
  if (destroyed_.exchange(true)) return;
  const std::shared_ptr<Context> self = withdraw(handle());
  for (const std::shared_ptr<Context>& green : greenContexts()) green->destroy();
  order_.close();
  drain();
  printf().flush();

  for (const Ending ending : takeEndings()) ending(*this);
  allocations().removeAllOf(*this);
  for (const std::shared_ptr<Heap>& memory : std::exchange(peerMemory_, {}))
    memory->setAccess(device_.ordinal(), AccessRights::None);
  mallocHeap_.clear();
  deviceMemory_->trim();
  hostMemory_->trim();
  if (!primary_) return;
  const std::lock_guard lock(primary_->mutex_);
  std::erase(primary_->greenContexts_, self);
}

void Context::checkFlags(unsigned flags) {
  require((flags & ~CU_CTX_FLAGS_MASK) == 0 && std::popcount(flags & CU_CTX_SCHED_MASK) <= 1);
}

void Context::setFlags(unsigned flags) {
  checkFlags(flags);
  flags_ = flags;
}

void Context::setLimit(CUlimit which, uint64_t value) {
  synchronize();
  require(which != CU_LIMIT_MALLOC_HEAP_SIZE || !mallocHeap().isInUse());
  require(which != CU_LIMIT_PRINTF_FIFO_SIZE || !printf().isInUse());
  home().limits_.set(which, value);
}

void Context::requireUsable() const {
  require(!destroyed_, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  device_.faults().requireNone();
}

std::vector<scheduler::Point> Context::pendingWork() {
  std::vector<scheduler::Point> points;
  visitWithGreenContexts([&](Context& context) {
    std::ranges::move(context.order_.pendingWork(), std::back_inserter(points));
  });
  return points;
}

void Context::drain() {
  visitWithGreenContexts([](Context& context) {
    // Waiting for a late transfer starts it, so first wait for the work that could overtake it.
    const std::vector<scheduler::Point> points = context.order_.pendingWork();
    for (const scheduler::Point& point : points)
      if (!point.isDelayed()) point.wait();
    for (const scheduler::Point& point : points) point.wait();
    noteHostHasReached(context.order_.history().everything());
  });
}

void Context::synchronize() {
  drain();
  finishWait();
}

void Context::finishWait() {
  printf().flush();
  Pool::trimAllToThresholds();
  requireUsable();
}

std::shared_ptr<Allocation> Context::describe(MemoryKind kind, Range range, unsigned hostFlags) {
  auto allocation = std::make_shared<Allocation>(kind, range, device_.ordinal());
  allocation->context = home().weak_from_this();
  allocation->hostFlags = hostFlags | CU_MEMHOSTALLOC_DEVICEMAP;
  if (kind == MemoryKind::Managed) allocation->advice = std::make_shared<ManagedAdvice>();
  return allocation;
}

Address Context::allocate(MemoryKind kind, uint64_t size, unsigned hostFlags) {
  HeapBlock block = kind == MemoryKind::Device ? deviceMemory().allocateShareable(size)
                                               : home().hostMemory_->allocate(size);
  const Range range{block->begin, size};
  std::shared_ptr<Allocation> allocation = describe(kind, range, hostFlags);
  allocation->block = std::move(block);
  allocations().add(std::move(allocation));
  return range.begin;
}

void Context::registerHostMemory(Range range, unsigned hostFlags) {
  require(range.begin != 0 && range.end() > range.begin && !window().contains(range.begin));
  const bool isReadOnly = hostFlags & CU_MEMHOSTREGISTER_READ_ONLY;
  require(isAccessible(range, !isReadOnly));
  std::shared_ptr<Allocation> allocation = describe(MemoryKind::Registered, range, hostFlags);
  if (isReadOnly) allocation->copyAccess = AccessRights::Read;
  require(allocations().add(std::move(allocation)), CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
}

void Context::free(const Allocation& allocation) {
  if (allocation.pool) return allocation.pool->free(allocation, {});
  synchronize();
  if (const auto owner = allocation.context.lock(); owner && owner.get() != this)
    owner->synchronize();
  require(allocations().remove(allocation));
}

void Context::setPeerAccess(Context& peer, bool enabled) {
  const std::shared_ptr<Heap>& memory = peer.home().deviceMemory_;
  const std::lock_guard lock(mutex_);
  if (enabled) {
    require(&peer.device_ != &device_, CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
    require(peerMemory_.insert(memory).second, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  } else {
    require(peerMemory_.erase(memory) > 0, CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
  }
  memory->setAccess(device_.ordinal(), enabled ? AccessRights::ReadWrite : AccessRights::None);
}

}  // namespace hostwarp::core
