// Cooperative groups: sets of threads that synchronize and share values.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#if defined(__cplusplus) && defined(__CUDACC__)
#include "hostwarp/groups/blocks.h"
#include "hostwarp/groups/lanes.h"
#include "hostwarp/groups/tiles.h"

namespace cooperative_groups {
namespace __v1 {

template <class Group>
HOSTWARP_GROUP void sync(const Group& group) {
  group.sync();
}
template <class Group>
HOSTWARP_GROUP void synchronize(const Group& group) {
  group.sync();
}
template <class Group>
HOSTWARP_GROUP auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group>
HOSTWARP_GROUP auto group_size(const Group& group) -> decltype(group.num_threads()) {
  return group.num_threads();
}

template <class Group, class Function, class... Arguments>
HOSTWARP_GROUP void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
HOSTWARP_GROUP auto invoke_one_broadcast(const Group& group, Function&& function,
                                         Arguments&&... arguments) ->
    typename std::decay<decltype(function(static_cast<Arguments&&>(arguments)...))>::type {
  typename std::decay<decltype(function(static_cast<Arguments&&>(arguments)...))>::type result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

}  // namespace __v1
}  // namespace cooperative_groups
#endif

#endif
