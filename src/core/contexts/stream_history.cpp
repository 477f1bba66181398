#include "core/contexts/stream_history.h"

#include "check/checker.h"
#include "core/contexts/stream_order.h"
#include "core/memory/checking.h"

namespace hostwarp::core {

Milestone newMilestone() { return checker() ? std::make_shared<check::Progress>() : nullptr; }

Milestone milestoneOfOtherProcess() {
  return checker() ? Milestone(Milestone(), &check::hostProgress()) : nullptr;
}

std::shared_ptr<check::Sequence> newSequence() {
  return checker() ? std::make_shared<check::Sequence>() : nullptr;
}

void noteHostHasReached(const Milestone& milestone) {
  if (milestone) checker()->host.reach(milestone->clock());
}

void noteHostFunctionRuns() {
  // Use after(), since the earlier nodes of a graph share this turn.
  if (const check::Turn* turn = check::Turn::current()) checker()->host.reach(turn->after());
}

void noteTaskHasAwaited(const Milestone& milestone) {
  if (check::Turn* turn = check::Turn::current(); turn && milestone)
    turn->before.join(milestone->clock());
}

void noteTaskHasReached(const Milestone& milestone) {
  if (const check::Turn* turn = check::Turn::current(); turn && milestone)
    milestone->add(turn->after());
}

std::unique_ptr<scheduler::Task> asBranch(std::unique_ptr<scheduler::Task> task,
                                          std::vector<Milestone> awaited,
                                          const Milestone& reached) {
  const check::Turn* turn = check::Turn::current();
  if (!turn) return task;
  return check::inOrder(std::move(task),
                        {newSequence(), turn->after(), std::move(awaited), {reached}});
}

std::unique_ptr<scheduler::Task> StreamHistory::inOrder(const StreamQueue& queue,
                                                        std::unique_ptr<scheduler::Task> task,
                                                        const Milestones& milestones) {
  if (!queue.sequence) return task;
  check::Ordering ordering{
      queue.sequence, check::hostProgress().clock(), awaitedEverywhere_, {everything_}};
  if (queue.kind != StreamQueue::Kind::NonBlocking) {
    const bool isLegacy = queue.kind == StreamQueue::Kind::Legacy;
    ordering.follows.push_back(isLegacy ? blocking_ : legacy_);
    ordering.feeds.push_back(isLegacy ? legacy_ : blocking_);
  }
  if (milestones.awaited) ordering.follows.push_back(milestones.awaited);
  if (milestones.reached) ordering.feeds.push_back(milestones.reached);
  return check::inOrder(std::move(task), std::move(ordering));
}

void StreamHistory::awaitEverywhere(const Milestone& milestone) {
  if (milestone) awaitedEverywhere_.push_back(milestone);
}

void StreamHistory::noteHostHasWaitedFor(const StreamQueue& queue) const {
  noteHostHasReached(queue.sequence);
  if (queue.kind == StreamQueue::Kind::Legacy) noteHostHasReached(blocking_);
}

}  // namespace hostwarp::core
