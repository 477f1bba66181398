// Copies that a group makes together. Each thread's part is done when its call returns.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {
namespace __v1 {

template <class Group, class Value>
HOSTWARP_GROUP void memcpy_async(const Group& group, Value* to, size_t room, const Value* from,
                                 size_t count) {
  for (size_t i = group.thread_rank(); i < min(room, count); i += group.num_threads())
    __builtin_memcpy(to + i, from + i, sizeof(Value));
}

template <class Group>
HOSTWARP_GROUP void memcpy_async(const Group& group, void* to, const void* from, size_t bytes) {
  memcpy_async(group, static_cast<char*>(to), bytes, static_cast<const char*>(from), bytes);
}

template <class Group>
HOSTWARP_GROUP void wait(const Group& group) {
  group.sync();
}

template <unsigned kPending, class Group>
HOSTWARP_GROUP void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace __v1
}  // namespace cooperative_groups
