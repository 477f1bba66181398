// Hands out parts of ranges of numbers, best fit, in logarithmic time. Not thread-safe.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "core/memory/range.h"

namespace hostwarp::core {

class RangeAllocator {
 public:
  // Every range starts and ends at a multiple of the granule.
  explicit RangeAllocator(uint64_t granule) : granule_(granule) {}

  // The range is at least as large as asked for.
  std::optional<Range> allocate(uint64_t size, uint64_t alignment = 1);
  // Takes exactly this range, if it is free.
  bool claim(Range range);
  void release(Range range);

 private:
  using ByBegin = std::map<Address, uint64_t>;

  void insert(Range range);
  Range erase(ByBegin::iterator entry);

  const uint64_t granule_;
  ByBegin byBegin_;
  std::set<std::pair<uint64_t, Address>> bySize_;
};

}  // namespace hostwarp::core
