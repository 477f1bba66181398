// The memory of allocation nodes. Its address is fixed when the node is made, but the program owns
// it only from a launch that allocates it until it is freed.
#pragma once

#include <cuda.h>

#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <vector>

#include "core/memory/allocation.h"

namespace hostwarp::core {

class GraphStorage : public std::enable_shared_from_this<GraphStorage> {
 public:
  // Held by whatever may be using the bytes, so that trim() does not discard them.
  using Lease = std::shared_ptr<const void>;

  struct Placement {
    int device = 0;
    DeviceAccess access{};

    friend bool operator==(const Placement&, const Placement&) = default;
  };

  static std::shared_ptr<GraphStorage> create(const Placement& placement, uint64_t bytes);
  // Fails unless a storage starts at the address.
  static std::shared_ptr<GraphStorage> at(Address address);

  GraphStorage(const Placement& placement, uint64_t bytes);
  ~GraphStorage();

  const Placement& placement() const { return placement_; }
  Range range() const { return allocation_->range; }

  // A storage is freed either by one node of the allocating graph, or by any number of other
  // graphs.
  enum class FreedBy { Nobody, OwnGraph, OtherGraphs };
  FreedBy freedBy = FreedBy::Nobody;
  CUgraph graph = nullptr;

 private:
  friend class GraphMemory;

  const Placement placement_;
  std::shared_ptr<Allocation> allocation_;

  // These are guarded by GraphMemory.
  std::weak_ptr<const void> lease_;
  Lease programsLease_;
};

// Which storage the program currently owns, and each device's usage figures.
class GraphMemory {
 public:
  struct Change {
    GraphStorage* storage;
    bool allocates;
  };
  using Leases = std::vector<GraphStorage::Lease>;

  // Makes all of the changes or none. Fails on a double allocation or a double free. With
  // `reclaims`, storage that is still allocated is first freed (auto-free on launch).
  Leases apply(std::span<const Change> changes, bool reclaims = false);
  GraphStorage::Lease free(Address address);
  // Adds the changes' memory to the usage figures, without allocating.
  void reserve(std::span<const Change> changes);
  // Returns unused pages to the system.
  void trim(int device);

  uint64_t attribute(int device, CUgraphMem_attribute which) const;
  void resetAttribute(int device, CUgraphMem_attribute which);

 private:
  friend class GraphStorage;

  // As on the GPU, graphs are counted as sharing the memory that they free before they end.
  struct Accounts {
    uint64_t programsBytes = 0;
    uint64_t reservedBytes = 0;
    uint64_t mostUsedBytes = 0;
    uint64_t mostReservedBytes = 0;
    std::set<GraphStorage*> storages;
    std::shared_ptr<Heap> heap;
  };

  std::shared_ptr<Heap> heapFor(const GraphStorage::Placement& placement);
  void account(std::span<const Change> changes);
  void handOver(GraphStorage& storage, GraphStorage::Lease lease);

  mutable std::mutex mutex_;
  std::array<Accounts, kMaxDevices> accounts_;
};

GraphMemory& graphMemory();

}  // namespace hostwarp::core
