#include "core/memory/range_allocator.h"

#include <algorithm>

namespace hostwarp::core {

std::optional<Range> RangeAllocator::allocate(uint64_t size, uint64_t alignment) {
  constexpr uint64_t kTooLarge = uint64_t{1} << 62;  // So that the sums below cannot wrap.
  if (size >= kTooLarge || alignment >= kTooLarge) return std::nullopt;
  size = roundUp(std::max<uint64_t>(size, 1), granule_);
  alignment = std::max(alignment, granule_);
  auto fit = bySize_.lower_bound({size, 0});
  if (fit != bySize_.end() && fit->second % alignment != 0)
    fit = bySize_.lower_bound({size + alignment - granule_, 0});
  if (fit == bySize_.end()) return std::nullopt;
  const Range range{roundUp(fit->second, alignment), size};
  claim(range);
  return range;
}

bool RangeAllocator::claim(Range range) {
  auto entry = byBegin_.upper_bound(range.begin);
  if (entry == byBegin_.begin()) return false;
  --entry;
  if (!Range{entry->first, entry->second}.contains(range)) return false;
  const Range free = erase(entry);
  insert({free.begin, range.begin - free.begin});
  insert({range.end(), free.end() - range.end()});
  return true;
}

void RangeAllocator::release(Range range) {
  if (const auto after = byBegin_.find(range.end()); after != byBegin_.end())
    range.size += erase(after).size;
  if (auto before = byBegin_.lower_bound(range.begin); before != byBegin_.begin()) {
    --before;
    if (before->first + before->second == range.begin) {
      const Range joined = erase(before);
      range = {joined.begin, joined.size + range.size};
    }
  }
  insert(range);
}

void RangeAllocator::insert(Range range) {
  if (range.size == 0) return;
  byBegin_.emplace(range.begin, range.size);
  bySize_.emplace(range.size, range.begin);
}

Range RangeAllocator::erase(ByBegin::iterator entry) {
  const Range range{entry->first, entry->second};
  bySize_.erase({range.size, range.begin});
  byBegin_.erase(entry);
  return range;
}

}  // namespace hostwarp::core
