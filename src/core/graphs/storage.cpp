#include "core/graphs/storage.h"

#include <algorithm>
#include <map>

#include "core/contexts/device.h"

namespace hostwarp::core {

std::shared_ptr<GraphStorage> GraphStorage::create(const Placement& placement, uint64_t bytes) {
  auto storage = std::make_shared<GraphStorage>(placement, bytes);
  storage->allocation_->graphStorage = storage;
  allocations().add(storage->allocation_);
  return storage;
}

std::shared_ptr<GraphStorage> GraphStorage::at(Address address) {
  const std::shared_ptr<Allocation> allocation = allocations().find(address);
  std::shared_ptr<GraphStorage> storage = allocation ? allocation->graphStorage.lock() : nullptr;
  require(storage && allocation->range.begin == address);
  return storage;
}

GraphStorage::GraphStorage(const Placement& placement, uint64_t bytes) : placement_(placement) {
  GraphMemory& memory = graphMemory();
  const std::lock_guard lock(memory.mutex_);
  HeapBlock block = memory.heapFor(placement)->allocate(bytes);
  allocation_ =
      std::make_shared<Allocation>(MemoryKind::Graph, Range{block->begin, bytes}, placement.device);
  allocation_->block = std::move(block);
  memory.accounts_[placement.device].storages.insert(this);
}

GraphStorage::~GraphStorage() {
  allocations().remove(*allocation_);
  const std::lock_guard lock(graphMemory().mutex_);
  graphMemory().accounts_[placement_.device].storages.erase(this);
}

std::shared_ptr<Heap> GraphMemory::heapFor(const GraphStorage::Placement& placement) {
  Budget& budget = Device::get(placement.device).budget();
  if (std::ranges::count(placement.access, AccessRights::None) < kMaxDevices - 1)
    return std::make_shared<Heap>(budget, /*visibleToHost=*/false, placement.access);
  std::shared_ptr<Heap>& shared = accounts_[placement.device].heap;
  if (!shared) shared = Heap::onDevice(placement.device, budget);
  return shared;
}

GraphMemory::Leases GraphMemory::apply(std::span<const Change> changes, bool reclaims) {
  Leases leases;
  const std::lock_guard lock(mutex_);
  std::map<GraphStorage*, bool> isAllocated;
  for (const auto [storage, allocates] : changes) {
    const bool atFirst = storage->programsLease_ && !(reclaims && allocates);
    bool& state = isAllocated.try_emplace(storage, atFirst).first->second;
    if (state == allocates) {
      fail(CUDA_ERROR_INVALID_VALUE,
           allocates ? "a graph was launched before the memory of its last launch was freed"
                     : "a graph's memory was freed twice, or before the graph was launched");
    }
    state = allocates;
  }
  account(changes);
  for (const auto& [storage, state] : isAllocated) {
    GraphStorage::Lease lease = storage->lease_.lock();
    if (!lease)
      lease = std::make_shared<std::shared_ptr<GraphStorage>>(storage->shared_from_this());
    storage->lease_ = leases.emplace_back(lease);
    handOver(*storage, state ? lease : nullptr);
  }
  return leases;
}

GraphStorage::Lease GraphMemory::free(Address address) {
  const std::shared_ptr<GraphStorage> storage = GraphStorage::at(address);
  return apply(std::array{Change{storage.get(), /*allocates=*/false}}).front();
}

void GraphMemory::handOver(GraphStorage& storage, GraphStorage::Lease lease) {
  uint64_t& bytes = accounts_[storage.placement_.device].programsBytes;
  if (storage.programsLease_) bytes -= storage.range().size;
  storage.programsLease_ = std::move(lease);
  if (storage.programsLease_) bytes += storage.range().size;
}

void GraphMemory::reserve(std::span<const Change> changes) {
  const std::lock_guard lock(mutex_);
  account(changes);
}

void GraphMemory::account(std::span<const Change> changes) {
  std::set<const GraphStorage*> counted;
  std::array<uint64_t, kMaxDevices> added{};
  for (const auto [storage, allocates] : changes) {
    if (!allocates || storage->programsLease_ || !counted.insert(storage).second) continue;
    const int device = storage->placement_.device;
    added[device] += storage->range().size;
    Accounts& accounts = accounts_[device];
    const uint64_t needed = roundUp(accounts.programsBytes + added[device], kChunkBytes);
    for (uint64_t* figure :
         {&accounts.reservedBytes, &accounts.mostUsedBytes, &accounts.mostReservedBytes})
      *figure = std::max(*figure, needed);
  }
}

void GraphMemory::trim(int device) {
  const std::lock_guard lock(mutex_);
  Accounts& accounts = accounts_[device];
  uint64_t kept = 0;
  for (const GraphStorage* storage : accounts.storages) {
    if (storage->lease_.expired()) {
      window().discard(storage->range());
    } else {
      kept += storage->range().size;
    }
  }
  accounts.reservedBytes = std::min(accounts.reservedBytes, roundUp(kept, kChunkBytes));
  if (accounts.heap) accounts.heap->trim();
}

uint64_t GraphMemory::attribute(int device, CUgraphMem_attribute which) const {
  const std::lock_guard lock(mutex_);
  switch (which) {
    case CU_GRAPH_MEM_ATTR_USED_MEM_CURRENT:
    case CU_GRAPH_MEM_ATTR_RESERVED_MEM_CURRENT:
      return accounts_[device].reservedBytes;
    case CU_GRAPH_MEM_ATTR_USED_MEM_HIGH:
      return accounts_[device].mostUsedBytes;
    case CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH:
      return accounts_[device].mostReservedBytes;
  }
  fail(CUDA_ERROR_INVALID_VALUE);
}

void GraphMemory::resetAttribute(int device, CUgraphMem_attribute which) {
  const bool isUsed = which == CU_GRAPH_MEM_ATTR_USED_MEM_HIGH;
  require(isUsed || which == CU_GRAPH_MEM_ATTR_RESERVED_MEM_HIGH);
  const std::lock_guard lock(mutex_);
  Accounts& accounts = accounts_[device];
  (isUsed ? accounts.mostUsedBytes : accounts.mostReservedBytes) = accounts.reservedBytes;
}

GraphMemory& graphMemory() { return immortal<GraphMemory>(); }

}  // namespace hostwarp::core
