// Sets of lanes, as bits.
#pragma once

#include <bit>

#include "abi/kernel.h"

namespace hostwarp::check {

using abi::kWarpSize;
using abi::u32;
using abi::u64;

constexpr u32 kAllLanes = ~0U;

constexpr u32 lowestLane(u32 lanes) { return std::countr_zero(lanes); }
constexpr u32 firstLanes(u32 count) { return count >= kWarpSize ? kAllLanes : (1U << count) - 1; }

constexpr u32 highestLane(u32 lanes) { return std::bit_width(lanes) - 1; }

// Calls visit(first, count) for each run of consecutive set bits.
template <class Visit>
void forEachStretch(u32 bits, Visit visit) {
  while (bits) {
    const u32 first = std::countr_zero(bits), count = std::countr_one(bits >> first);
    visit(first, count);
    bits &= ~firstLanes(first + count);
  }
}

template <class Visit>
void forEachLane(u32 lanes, Visit visit) {
  for (; lanes; lanes &= lanes - 1) visit(lowestLane(lanes));
}

}  // namespace hostwarp::check
