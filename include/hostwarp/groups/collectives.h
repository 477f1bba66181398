// Reductions and scans over a group, and the operations that they take.
#pragma once

#include "../../cooperative_groups.h"

namespace cooperative_groups {

#define HOSTWARP_OPERATION(name, ...)                                               \
  template <class Value>                                                            \
  struct name {                                                                     \
    HOSTWARP_GROUP Value operator()(Value a, Value b) const { return __VA_ARGS__; } \
  };
// clang-format off
HOSTWARP_OPERATION(plus, a + b)
HOSTWARP_OPERATION(less, b < a ? b : a)
HOSTWARP_OPERATION(greater, a < b ? b : a)
HOSTWARP_OPERATION(bit_and, a & b)
HOSTWARP_OPERATION(bit_or, a | b)
HOSTWARP_OPERATION(bit_xor, a ^ b)
// clang-format on
#undef HOSTWARP_OPERATION

namespace details {

template <class Group, class Value, class Operation>
HOSTWARP_GROUP Value scan(const LaneGroup<Group>& lanes, Value value, Operation operation) {
  const Group& group = static_cast<const Group&>(lanes);
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const Value before = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = operation(value, before);
  }
  return value;
}

// `value` combined with the first `count` of `others`.
template <class Value, class Operation>
HOSTWARP_GROUP Value fold(Value value, const Value* others, unsigned count, Operation operation) {
  for (unsigned i = 0; i < count; ++i) value = operation(value, others[i]);
  return value;
}

template <unsigned kSize, class Value, class Operation>
HOSTWARP_GROUP Value scan(const WideTile<kSize>& tile, Value value, Operation operation) {
  value = scan(tiled_partition<32>(tile), value, operation);
  return tile.exchange(value, 31, [&](const Value* totals) {
    return fold(value, totals, tile.thread_rank() / 32, operation);
  });
}

// The value of the thread one rank lower.
template <class Group, class Value>
HOSTWARP_GROUP Value previous(const LaneGroup<Group>& lanes, Value value) {
  return static_cast<const Group&>(lanes).shfl_up(value, 1);
}

template <unsigned kSize, class Value>
HOSTWARP_GROUP Value previous(const WideTile<kSize>& tile, Value value) {
  const Value inWarp = tiled_partition<32>(tile).shfl_up(value, 1);
  const unsigned rank = tile.thread_rank();
  return tile.exchange(value, 31, [&](const Value* lasts) {
    return rank % 32 == 0 && rank != 0 ? lasts[rank / 32 - 1] : inWarp;
  });
}

template <unsigned kSize, class Value, class Operation>
HOSTWARP_GROUP Value total(const WarpTile<kSize>& tile, Value value, Operation operation) {
  for (unsigned distance = kSize / 2; distance > 0; distance /= 2)
    value = operation(value, tile.shfl_xor(value, distance));
  return value;
}

// A whole warp combines its values in a tile's order, as on the GPU.
template <class Value, class Operation>
HOSTWARP_GROUP Value total(const coalesced_group& group, Value value, Operation operation) {
  if (group.size() == 32) return total(WarpTile<32>(group, 1), value, operation);
  return group.shfl(scan(group, value, operation), group.size() - 1);
}

template <unsigned kSize, class Value, class Operation>
HOSTWARP_GROUP Value total(const WideTile<kSize>& tile, Value value, Operation operation) {
  return tile.exchange(
      total(tiled_partition<32>(tile), value, operation), 0,
      [&](const Value* totals) { return fold(totals[0], totals + 1, kSize / 32 - 1, operation); });
}

}  // namespace details

template <class Group, class Value, class Operation>
HOSTWARP_GROUP Value reduce(const Group& group, Value value, Operation operation) {
  return details::total(group, value, operation);
}

template <class Group, class Value, class Operation = plus<Value>>
HOSTWARP_GROUP Value inclusive_scan(const Group& group, Value value, Operation operation = {}) {
  return details::scan(group, value, operation);
}

template <class Group, class Value, class Operation = plus<Value>>
HOSTWARP_GROUP Value exclusive_scan(const Group& group, Value value, Operation operation = {}) {
  value = details::previous(group, details::scan(group, value, operation));
  return group.thread_rank() == 0 ? Value() : value;
}

}  // namespace cooperative_groups
