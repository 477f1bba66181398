#include "core/contexts/ipc_memory.h"

#include <algorithm>

#include "core/memory/checking.h"

namespace hostwarp::core {
namespace {

// What this process has opened, by the segment's token and the context or pool.
class Imports {
 public:
  template <class Import>
  Address open(uint64_t token, const void* owner, Import import) {
    const std::lock_guard lock(mutex_);
    dropFreed();
    Entry& entry = entries_[{token, owner}];
    std::shared_ptr<Allocation> allocation = entry.live();
    if (!allocation) entry = {allocation = import()};
    ++entry.opens;
    return allocation->range.begin;
  }

  // Returns whether this was the allocation's last close.
  bool close(const Allocation& allocation) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find_if(entries_, [&](const auto& each) {
      return each.second.allocation.lock().get() == &allocation;
    });
    require(found != entries_.end());
    if (--found->second.opens > 0) return false;
    entries_.erase(found);
    return true;
  }

 private:
  struct Entry {
    // Null if a free or a device reset has removed the allocation.
    std::shared_ptr<Allocation> live() const {
      std::shared_ptr<Allocation> held = allocation.lock();
      return held && allocations().find(held->range.begin) == held ? held : nullptr;
    }

    std::weak_ptr<Allocation> allocation;
    unsigned opens = 0;
  };

  void dropFreed() {
    std::erase_if(entries_, [](const auto& each) { return each.second.allocation.expired(); });
  }

  std::mutex mutex_;
  std::map<std::pair<uint64_t, const void*>, Entry> entries_;
};

IpcHandle share(const Allocation& allocation, Heap& heap, IpcHandle::Kind kind) {
  const os::Segment::Name name = heap.share(*allocation.block, allocation.range.size);
  noteShared(allocation);
  return {.kind = kind,
          .segment = name,
          .bytes = allocation.range.size,
          .pool = allocation.pool ? allocation.pool->sharedId : 0,
          .device = settings().visibleDevices[allocation.device]};
}

std::unique_ptr<os::Segment> segmentOf(const IpcHandle& handle) {
  if (!os::Segment::open(handle.exporter)) {
    fail(CUDA_ERROR_INVALID_HANDLE,
         "cannot open exported memory: its process has ended, or is another user's, or is on "
         "another machine or in a container with an IPC namespace of its own");
  }
  std::unique_ptr<os::Segment> segment = os::Segment::open(handle.segment);
  if (!segment) fail(CUDA_ERROR_INVALID_VALUE, "cannot open exported memory that has been freed");
  require(handle.bytes > 0 && handle.bytes <= segment->size());
  return segment;
}

}  // namespace

int ordinalOfInstalled(int64_t device, int fallback) {
  const std::vector<int>& visible = settings().visibleDevices;
  const auto found = std::ranges::find(visible, device);
  return found == visible.end() ? fallback : static_cast<int>(found - visible.begin());
}

bool canExport(const Allocation& allocation) {
  return allocation.kind == MemoryKind::Device && !allocation.isVariable && !allocation.isImported;
}

IpcHandle exportMemory(const Allocation& allocation) {
  const std::shared_ptr<Context> owner = allocation.context.lock();
  require(owner && canExport(allocation));
  return share(allocation, owner->deviceMemory(), IpcHandle::Kind::Memory);
}

Address openMemory(const IpcHandle& handle, Context& context) {
  require(handle.kind == IpcHandle::Kind::Memory);
  require(!handle.isOwn(), CUDA_ERROR_INVALID_CONTEXT);
  return immortal<Imports>().open(handle.segment.token, &context.home(), [&] {
    Device& device = context.device();
    // Use a separate heap, since peer access to this context does not cover imported memory.
    HeapBlock block = Heap::onDevice(device.ordinal(), device.budget())->adopt(segmentOf(handle));
    auto allocation =
        std::make_shared<Allocation>(MemoryKind::Device, Range{block->begin, handle.bytes},
                                     ordinalOfInstalled(handle.device, device.ordinal()));
    allocation->block = std::move(block);
    allocation->context = context.home().weak_from_this();
    allocation->isImported = true;
    allocations().add(allocation);
    return allocation;
  });
}

void closeMemory(Address address, Context& context) {
  const std::shared_ptr<Allocation> allocation = allocations().find(address);
  require(allocation && allocation->range.begin == address && allocation->isImported &&
          !allocation->pool);
  if (immortal<Imports>().close(*allocation)) context.free(*allocation);
}

IpcHandle exportPoolMemory(const Allocation& allocation) {
  require(allocation.pool && allocation.pool->isExported);
  return share(allocation, allocation.pool->heap(), IpcHandle::Kind::PoolMemory);
}

IpcHandle exportAsPlainMemory(const Allocation& allocation) {
  require(checker() && allocation.kind == MemoryKind::Pooled && !allocation.isImported);
  return share(allocation, allocation.pool->heap(), IpcHandle::Kind::Memory);
}

Address importPoolMemory(const IpcHandle& handle, Pool& pool) {
  require(handle.kind == IpcHandle::Kind::PoolMemory && pool.isImported &&
          handle.pool == pool.sharedId);
  return immortal<Imports>().open(handle.segment.token, &pool,
                                  [&] { return pool.adopt(segmentOf(handle), handle.bytes); });
}

}  // namespace hostwarp::core
