// Reductions and scans over a group, and the operations that they take.
#pragma once

#include "../../cooperative_groups.h"

namespace cooperative_groups {
namespace __v1 {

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

// Applies the operation to one of libcu++'s atomics, and gives its old value. `{}` is relaxed.
#define HOSTWARP_UPDATE(name, fetch)                                        \
  template <class Atomic, class Value, class Operand>                       \
  HOSTWARP_GROUP Value update(Atomic& atomic, Value value, name<Operand>) { \
    return atomic.fetch(value, {});                                         \
  }
// clang-format off
HOSTWARP_UPDATE(plus, fetch_add)
HOSTWARP_UPDATE(less, fetch_min)
HOSTWARP_UPDATE(greater, fetch_max)
HOSTWARP_UPDATE(bit_and, fetch_and)
HOSTWARP_UPDATE(bit_or, fetch_or)
HOSTWARP_UPDATE(bit_xor, fetch_xor)
#undef HOSTWARP_UPDATE

template <class Atomic, class Value, class Operation>
HOSTWARP_GROUP Value update(Atomic& atomic, Value value, Operation operation) {
  Value old = atomic.load({});
  while (!atomic.compare_exchange_weak(old, operation(old, value), {})) {
  }
  return old;
}
// clang-format on

template <class Atomic, class Value>
HOSTWARP_GROUP void store(Atomic& atomic, Value value) {
  atomic.store(value, {});
}
template <class Stored, class Value>
HOSTWARP_GROUP void store(Stored* to, Value value) {
  *to = value;
}

// The last thread's inclusive scan updates the atomic. Every thread gets what that held before.
template <class Group, class Atomic, class Value, class Operation>
HOSTWARP_GROUP Value updateByLast(const Group& group, Atomic& atomic, Value scanned,
                                  Operation operation) {
  const unsigned last = group.size() - 1;
  if (group.thread_rank() == last) scanned = update(atomic, scanned, operation);
  return group.shfl(scanned, last);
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

template <class Group, class Atomic, class Value, class Operation>
HOSTWARP_GROUP void reduce_update_async(const Group& group, Atomic&& atomic, Value value,
                                        Operation operation) {
  value = details::total(group, value, operation);
  if (group.thread_rank() == 0) details::update(atomic, value, operation);
}

template <class Group, class Place, class Value, class Operation>
HOSTWARP_GROUP void reduce_store_async(const Group& group, Place&& place, Value value,
                                       Operation operation) {
  value = details::total(group, value, operation);
  if (group.thread_rank() == 0) details::store(place, value);
}

template <class Group, class Atomic, class Value, class Operation = plus<Value>>
HOSTWARP_GROUP Value inclusive_scan_update(const Group& group, Atomic&& atomic, Value value,
                                           Operation operation = {}) {
  value = details::scan(group, value, operation);
  return operation(details::updateByLast(group, atomic, value, operation), value);
}

template <class Group, class Atomic, class Value, class Operation = plus<Value>>
HOSTWARP_GROUP Value exclusive_scan_update(const Group& group, Atomic&& atomic, Value value,
                                           Operation operation = {}) {
  value = details::scan(group, value, operation);
  const Value old = details::updateByLast(group, atomic, value, operation);
  value = details::previous(group, value);
  return operation(old, group.thread_rank() == 0 ? Value() : value);
}

}  // namespace __v1
}  // namespace cooperative_groups
