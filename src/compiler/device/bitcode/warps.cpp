// Collectives, made of shuffles and ballots. All members of a collective take the same branches.
#include "compiler/device/bitcode/scalar.h"

namespace hostwarp::device {
namespace {

u32 lowestLane(u32 lanes) { return __builtin_ctzg(lanes, 0); }
u32 highestLane(u32 lanes) { return 31 - __builtin_clzg(lanes, 31); }

u32 shuffle(u32 members, u32 value, u32 lane) { return __hw_shuffle(members, value, lane); }
u64 shuffle(u32 members, u64 value, u32 lane) {
  return u64{__hw_shuffle(members, value >> 32, lane)} << 32 | __hw_shuffle(members, value, lane);
}

// One round for each distinct value.
template <class T>
u32 matchAny(u32 members, T value) {
  u32 result = 0, unmatched = __hw_ballot(members, true);
  do {
    const bool isEqual = value == shuffle(members, value, lowestLane(unmatched));
    const u32 equal = __hw_ballot(members, isEqual);
    result = isEqual ? equal : result;
    unmatched &= ~equal;
  } while (unmatched);
  return result;
}

template <class T>
u32 matchAll(u32 members, T value) {
  const u32 present = __hw_ballot(members, true);
  const bool differs = value != shuffle(members, value, lowestLane(present));
  return __hw_ballot(members, differs) ? 0 : present;
}

// A scan along the members that are present, whose reach doubles at each step.
template <class Combine>
u32 reduce(u32 members, u32 value, Combine combine) {
  const u32 lane = __hw_lane(), present = __hw_ballot(members, true);
  const u32 below = present & ((1U << lane) - 1), rank = __builtin_popcount(below);
  u32 source = below ? highestLane(below) : lane;
#pragma unroll
  for (u32 reach = 1; reach < abi::kWarpSize; reach *= 2) {
    const u32 combined = combine(value, __hw_shuffle(members, value, source));
    value = rank >= reach ? combined : value;
    if (2 * reach < abi::kWarpSize) source = __hw_shuffle(members, source, source) % 32;
  }
  return __hw_shuffle(members, value, highestLane(present));
}

}  // namespace

extern "C" {

u32 __ptx_match_any_b32(u32 members, u32 value) { return matchAny(members, value); }
u32 __ptx_match_any_b64(u32 members, u64 value) { return matchAny(members, value); }
u32 __ptx_match_all_b32(u32 members, u32 value) { return matchAll(members, value); }
u32 __ptx_match_all_b64(u32 members, u64 value) { return matchAll(members, value); }

u32 __ptx_redux_add(u32 members, u32 value) {
  return reduce(members, value, [](u32 a, u32 b) { return a + b; });
}
u32 __ptx_redux_and(u32 members, u32 value) {
  return reduce(members, value, [](u32 a, u32 b) { return a & b; });
}
u32 __ptx_redux_or(u32 members, u32 value) {
  return reduce(members, value, [](u32 a, u32 b) { return a | b; });
}
u32 __ptx_redux_xor(u32 members, u32 value) {
  return reduce(members, value, [](u32 a, u32 b) { return a ^ b; });
}
u32 __ptx_redux_min_u32(u32 members, u32 value) {
  return reduce(members, value, [](u32 a, u32 b) { return atMost(a, b); });
}
u32 __ptx_redux_max_u32(u32 members, u32 value) {
  return reduce(members, value, [](u32 a, u32 b) { return atLeast(a, b); });
}
u32 __ptx_redux_min_s32(u32 members, u32 value) {
  return reduce(members, value, [](s32 a, s32 b) { return atMost(a, b); });
}
u32 __ptx_redux_max_s32(u32 members, u32 value) {
  return reduce(members, value, [](s32 a, s32 b) { return atLeast(a, b); });
}

}  // extern "C"
}  // namespace hostwarp::device
