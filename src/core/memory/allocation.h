// The memory that the program has been given or has registered, looked up by address.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "abi/kernel.h"
#include "core/memory/heap.h"

namespace hostwarp::core {

class Context;
class GraphStorage;
class ManagedAdvice;
class Pool;

enum class MemoryKind {
  Device,
  Pooled,
  Graph,   // Of a graph's allocation node.
  Mapped,  // One mapping of the virtual memory API.
  Managed,
  Pinned,
  Registered,
};

struct Allocation {
  Allocation(MemoryKind kind, Range range, int device);

  bool isOnHost() const { return kind == MemoryKind::Pinned || kind == MemoryKind::Registered; }
  bool isVisibleToHost() const { return isOnHost() || kind == MemoryKind::Managed; }

  const MemoryKind kind;
  const Range range;  // The size as requested, not rounded up.
  const int device;
  const uint64_t id;

  HeapBlock block;
  std::weak_ptr<Context> context;  // Pooled and mapped memory has none.
  std::shared_ptr<Pool> pool;
  std::weak_ptr<GraphStorage> graphStorage;
  std::shared_ptr<ManagedAdvice> advice;
  unsigned hostFlags = 0;
  bool isVariable = false;  // Part of a module, and cannot be freed.
  bool isImported = false;  // Owned by another process.
  std::string_view variableName;
  std::atomic<bool> isFreedInStream = false;
  std::atomic<bool> syncMemops = false;
  std::atomic<AccessRights> copyAccess = AccessRights::ReadWrite;
};

class Allocations {
 public:
  using HostRanges = std::vector<abi::HostRange>;

  // Returns false, and changes nothing, if the allocation overlaps another.
  bool add(std::shared_ptr<Allocation> allocation);
  // Returns false if the allocation had already been removed.
  bool remove(const Allocation& allocation);
  void removeAllOf(const Context& context);

  // The allocation that holds the address, or null.
  std::shared_ptr<Allocation> find(Address address) const;
  // As find(), but tells the checker of a bad free if there is no allocation.
  std::shared_ptr<Allocation> findToFree(Address address) const;
  // The allocation that holds the start of the range, or null for ordinary host memory. Fails if
  // the range overruns the allocation, or the access is not allowed.
  std::shared_ptr<Allocation> findForAccess(Range range, AccessRights access) const;

  // The pages of all registered memory, or null if there is none.
  std::shared_ptr<const HostRanges> registeredPages();

 private:
  using Map = std::map<Address, std::shared_ptr<Allocation>>;

  Map::const_iterator holderOf(Address address) const;
  void countRegistration(const Allocation& allocation, bool added);

  mutable std::mutex mutex_;
  Map byBegin_;
  std::map<Address, abi::HostRange> registered_;  // The pages of each.
  std::atomic<bool> anyRegistered_ = false;
  std::shared_ptr<const HostRanges> registeredPages_;  // Made from registered_ when needed.
};

Allocations& allocations();

}  // namespace hostwarp::core
