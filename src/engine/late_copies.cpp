#include "engine/late_copies.h"

#include <algorithm>

namespace hostwarp::engine {

using abi::Completion;

void LateCopies::Groups::endUpTo(uint64_t count) {
  if (count <= ended) return;
  const auto end = pending.begin() + static_cast<ptrdiff_t>(count - ended);
  std::for_each(pending.begin(), end, moveBytes);
  pending.erase(pending.begin(), end);
  ended = count;
}

void LateCopies::issue(uint32_t thread, const Piece& piece, Completion completion,
                       uint32_t mbarrier) {
  if (completion == Completion::Barrier) return phases_[mbarrier].pieces.push_back(piece);
  groups_[{thread, completion}].pending.push_back(piece);
}

void LateCopies::commit(uint32_t thread, Completion completion) {
  Groups& groups = groups_[{thread, completion}];
  groups.commits.push_back(groups.issued());
}

void LateCopies::wait(uint32_t thread, Completion completion, uint64_t latestGroups) {
  Groups& groups = groups_[{thread, completion}];
  if (groups.commits.size() <= latestGroups) return;
  const auto end = groups.commits.end() - static_cast<ptrdiff_t>(latestGroups);
  groups.endUpTo(end[-1]);
  groups.commits.erase(groups.commits.begin(), end);
}

void LateCopies::attach(uint32_t thread, uint32_t mbarrier) {
  Groups& groups = groups_[{thread, Completion::Group}];
  phases_[mbarrier].attached[&groups] = groups.issued();
}

// Copies of the next phase complete too, which is early but allowed.
void LateCopies::endPhase(uint32_t mbarrier) {
  const auto phase = phases_.find(mbarrier);
  if (phase == phases_.end()) return;
  std::ranges::for_each(phase->second.pieces, moveBytes);
  for (const auto& [groups, count] : phase->second.attached) groups->endUpTo(count);
  phases_.erase(phase);
}

void LateCopies::endAll() {
  while (!phases_.empty()) endPhase(phases_.begin()->first);
  for (auto& [key, groups] : groups_) groups.endUpTo(groups.issued());
  groups_.clear();
}

}  // namespace hostwarp::engine
