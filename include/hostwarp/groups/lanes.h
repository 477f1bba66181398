// Groups of any lanes of one warp.
#pragma once

#include "thread_group.h"

namespace cooperative_groups {
namespace __v1 {
namespace details {

// Moves a value of any size, word by word.
template <class Value, class Move>
HOSTWARP_GROUP Value moveWords(Value value, Move move) {
  static_assert(std::is_trivially_copyable<Value>::value, "only plain data can be shuffled");
  unsigned words[(sizeof value + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
  for (unsigned& word : words) word = move(word);
  __builtin_memcpy(&value, words, sizeof value);
  return value;
}

// What tiles and coalesced groups share. `Group` turns a mask of lanes into a mask of ranks.
template <class Group>
class LaneGroup : public thread_group {
 public:
  HOSTWARP_GROUP void sync() const { __syncwarp(members_); }
  HOSTWARP_GROUP unsigned meta_group_rank() const { return rankInParent_; }
  HOSTWARP_GROUP unsigned meta_group_size() const { return groupsInParent_; }

  HOSTWARP_GROUP int any(int vote) const { return __any_sync(members_, vote); }
  HOSTWARP_GROUP int all(int vote) const { return __all_sync(members_, vote); }
  HOSTWARP_GROUP unsigned ballot(int vote) const { return ranks(__ballot_sync(members_, vote)); }
  template <class Value>
  HOSTWARP_GROUP unsigned match_any(Value value) const {
    return ranks(__match_any_sync(members_, value));
  }
  template <class Value>
  HOSTWARP_GROUP unsigned match_all(Value value, int& same) const {
    return ranks(__match_all_sync(members_, value, &same));
  }

 protected:
  HOSTWARP_GROUP LaneGroup(unsigned members, unsigned rankInParent, unsigned groupsInParent)
      : thread_group(Kind::Lanes, members),
        rankInParent_(rankInParent),
        groupsInParent_(groupsInParent) {}

 private:
  HOSTWARP_GROUP unsigned ranks(unsigned lanes) const {
    return static_cast<const Group*>(this)->ranksOf(lanes & members_);
  }

  unsigned rankInParent_, groupsInParent_;
};

}  // namespace details

class coalesced_group : public details::LaneGroup<coalesced_group> {
 public:
  HOSTWARP_GROUP unsigned num_threads() const { return thread_group::num_threads(); }
  HOSTWARP_GROUP unsigned size() const { return num_threads(); }
  HOSTWARP_GROUP unsigned thread_rank() const { return thread_group::thread_rank(); }

  template <class Value>
  HOSTWARP_GROUP Value shfl(Value value, unsigned rank) const {
    const unsigned lane = __fns(members_, 0, wrapped(rank) + 1), members = members_;
    return details::moveWords(value,
                              [=](unsigned word) { return __shfl_sync(members, word, lane); });
  }
  template <class Value>
  HOSTWARP_GROUP Value shfl_up(Value value, unsigned distance) const {
    distance = wrapped(distance);
    return shfl(value, thread_rank() - (distance <= thread_rank() ? distance : 0));
  }
  template <class Value>
  HOSTWARP_GROUP Value shfl_down(Value value, unsigned distance) const {
    distance = wrapped(distance);
    return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
  }

 private:
  friend struct details::Partition;
  friend LaneGroup;
  using LaneGroup::LaneGroup;

  // A whole warp gives its operand straight to the instruction, which reads five bits of it.
  HOSTWARP_GROUP unsigned wrapped(unsigned operand) const {
    return members_ == ~0u ? operand % 32 : operand;
  }

  HOSTWARP_GROUP unsigned ranksOf(unsigned lanes) const {
    unsigned ranks = 0;
    for (; lanes; lanes &= lanes - 1) ranks |= 1u << __popc(members_ & ((lanes & -lanes) - 1));
    return ranks;
  }
};

struct details::Partition {
  static HOSTWARP_GROUP unsigned membersOf(const thread_group& group) { return group.members_; }
  static HOSTWARP_GROUP coalesced_group of(unsigned members, unsigned rank = 0,
                                           unsigned groups = 1) {
    return {members, rank, groups};
  }

  // The caller's run of `size` consecutive threads.
  static HOSTWARP_GROUP coalesced_group run(const thread_group& parent, unsigned size) {
    if (size == 0 || size > 32 || (size & (size - 1))) __trap();
    const unsigned rank = parent.thread_rank(), total = parent.num_threads();
    const unsigned first = rank / size * size, count = min(size, total - first);
    const bool inWarp = parent.kind_ == thread_group::Kind::Lanes;
    const unsigned low = inWarp ? __fns(parent.members_, 0, first + 1) : first % 32;
    const unsigned high = inWarp ? __fns(parent.members_, 0, first + count) : low + count - 1;
    return of(parent.members_ & ~0u << low & ~0u >> (31 - high), rank / size,
              (total + size - 1) / size);
  }
};

HOSTWARP_GROUP coalesced_group coalesced_threads() {
  return details::Partition::of(__activemask());
}

HOSTWARP_GROUP coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  return details::Partition::run(parent, size);
}

template <class Group, class Label>
HOSTWARP_GROUP coalesced_group labeled_partition(const details::LaneGroup<Group>& parent,
                                                 Label label) {
  const unsigned all = details::Partition::membersOf(parent);
  const unsigned same = __match_any_sync(all, (unsigned long long)label);
  const unsigned leaders = __ballot_sync(all, (same & details::lanesBelow()) == 0);
  return details::Partition::of(same, __popc(leaders & ((same & -same) - 1)), __popc(leaders));
}

template <class Group>
HOSTWARP_GROUP coalesced_group binary_partition(const details::LaneGroup<Group>& parent,
                                                bool side) {
  const unsigned all = details::Partition::membersOf(parent), yes = __ballot_sync(all, side);
  const bool split = yes != 0 && yes != all;
  return details::Partition::of(side ? yes : all & ~yes, split && side, 1 + split);
}

}  // namespace __v1
}  // namespace cooperative_groups
