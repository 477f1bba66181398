// The memory that the program may use, and that which it has freed.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <shared_mutex>
#include <string>
#include <vector>

#include "check/call_stack.h"

namespace hostwarp::check {

struct MemoryRegion {
  enum class Type {
    Internal,  // The runtime's own, or not yet handed out.
    Device,
    Pooled,
    Graph,  // Valid for as long as its graph exists.
    Mapped,
    Managed,
    Pinned,
    Registered,
    Variable,
    DeviceHeap,
  };

  MemoryRegion(Type type, uint64_t begin, uint64_t bytes, std::string name = {},
               CallStack maker = {})
      : type(type), begin(begin), bytes(bytes), name(std::move(name)), maker(maker) {}

  uint64_t end() const { return begin + bytes; }
  bool holds(uint64_t address, uint64_t length = 1) const {
    return address - begin < bytes && length <= end() - address;
  }
  // Whether a program may place several such regions side by side, and use them as one array.
  bool joinsOthers() const { return type == Type::Mapped || type == Type::Registered; }

  std::string describe() const;
  std::string describe(uint64_t address) const;

  const Type type;
  const uint64_t begin, bytes;
  const std::string name;  // Of a variable, or of the place where a kernel allocated it.
  const CallStack maker;
  std::atomic<bool> isFreed = false;
};

// "8 bytes past the end of", and the like.
std::string describeOffset(int64_t offset, uint64_t bytes);

class MemoryRegions {
 public:
  using Pointer = std::shared_ptr<MemoryRegion>;

  // Lookups return an internal region only where no other region covers the address.
  void add(Pointer region);
  void removeInternal(uint64_t begin);
  // Returns the live region that started there, if any.
  Pointer free(uint64_t begin);

  // Live or freed. Null if there is none.
  Pointer find(uint64_t address) const;
  Pointer nearest(uint64_t address) const;
  std::string describe(uint64_t address) const;
  std::vector<Pointer> live() const;

 private:
  using Map = std::map<uint64_t, Pointer>;

  mutable std::shared_mutex mutex_;
  Map internal_, handedOut_;
};

}  // namespace hostwarp::check
