// A huge array of which only the parts in use take memory. Any thread may use it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>

namespace hostwarp::check {

template <class T, unsigned IndexBits>
class SparseTable {
 public:
  static constexpr uint64_t kSize = uint64_t{1} << IndexBits;

  // Null if the element's leaf has not been allocated.
  T* find(uint64_t index) const {
    Leaf* leaf = index < kSize ? slotOf(index).load(std::memory_order_acquire) : nullptr;
    return leaf ? &(*leaf)[index % kLeafSize] : nullptr;
  }

  T& operator[](uint64_t index) {
    if (T* known = find(index)) return *known;
    auto leaf = std::make_unique<Leaf>();
    if (Leaf* none = nullptr; slotOf(index).compare_exchange_strong(none, leaf.get())) {
      return (*leaf.release())[index % kLeafSize];
    }
    return *find(index);
  }

 private:
  static constexpr uint64_t kLeafSize = 1 << 13;
  using Leaf = std::array<T, kLeafSize>;

  std::atomic_ref<Leaf*> slotOf(uint64_t index) const {
    return std::atomic_ref(leaves_[index / kLeafSize]);
  }

  // Never freed: tables belong to the checker, which outlives the program's own destructors.
  Leaf** const leaves_ = static_cast<Leaf**>(std::calloc(kSize / kLeafSize, sizeof(Leaf*)));
};

}  // namespace hostwarp::check
