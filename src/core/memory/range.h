// Addresses, and ranges of them.
#pragma once

#include <cstdint>

namespace hostwarp::core {

using Address = uint64_t;

struct Range {
  Address begin = 0;
  uint64_t size = 0;

  Address end() const { return begin + size; }
  bool contains(Address address) const { return address - begin < size; }
  bool contains(Range inner) const {
    return inner.size <= size && inner.begin - begin <= size - inner.size;
  }
  friend bool operator==(Range, Range) = default;
};

constexpr uint64_t roundUp(uint64_t value, uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

}  // namespace hostwarp::core
