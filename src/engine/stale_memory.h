// Shows the clusters of a shuffled launch the old values that a missing fence allows.
//
// Memory itself always holds the latest values, so accesses that bypass this class see those. A
// store is hidden from other clusters until its cluster releases it, and a sector that a cluster
// has read stays in its cache until it acquires. Both expire after a number of reads, so that
// polling still ends.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "abi/kernel.h"

namespace hostwarp::engine {

class StaleMemory {
 public:
  class View;

 private:
  static constexpr size_t kSectorBytes = 32;
  static constexpr size_t kSectorWords = kSectorBytes / sizeof(uint32_t);
  using Sector = std::array<uint32_t, kSectorWords>;

  struct HiddenWord {
    uint32_t old = 0;
    uint32_t staleReads = 0;
    uint64_t batch = 0;  // The stores of one cluster between two of its releases.
  };

  std::unordered_map<uintptr_t, std::array<HiddenWord, kSectorWords>> hidden_;
  std::vector<bool> isReleased_{true};  // For each batch. Batch 0 stands for none.
};

// What one cluster sees. A bad address faults here as it would in the kernel.
class StaleMemory::View {
 public:
  using Bytes = std::span<const std::byte>;

  explicit View(StaleMemory& memory) : memory_(memory) {}

  // Resets the view for another cluster. The stores so far stay hidden.
  void restart();

  // The address from which the lane is to load the bytes. Valid until that lane's next load.
  const std::byte* load(Bytes bytes, bool bypassesCache, uint32_t lane);
  void beforeStore(Bytes bytes);
  // Atomics act on the latest value.
  void beforeUpdate(Bytes bytes);

  void acquire();
  void release();

 private:
  struct Cached {
    Sector words;
    uint32_t hits = 0;
  };

  struct alignas(kSectorBytes) Result {
    Sector words;
  };

  // The words of one sector that an access touches.
  struct Part {
    explicit Part(Bytes bytes);

    uintptr_t sector;
    size_t first, last;
    bool isWhole;  // Or else the access goes on in the next sector.
  };

  bool isHidden(const HiddenWord& word) const;
  void applyHiddenStores(const Part& part, Sector& words);

  StaleMemory& memory_;
  uint64_t batch_ = 0;
  std::unordered_map<uintptr_t, Cached> cache_;
  std::array<Result, abi::kWarpSize> results_;
};

}  // namespace hostwarp::engine
