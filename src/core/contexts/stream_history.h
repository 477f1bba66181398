// Tells the checker how one context's work is ordered. Unlike the scheduler's, this order includes
// work that has already ended, so it does not depend on timing.
#pragma once

#include <memory>
#include <vector>

#include "check/streams.h"

namespace hostwarp::core {

struct StreamQueue;

// The checker's clock for an event. Null without a checker.
using Milestone = std::shared_ptr<check::Progress>;

// Null without a checker.
Milestone newMilestone();
// For an event that another process recorded. It counts as ordered after anything that this process
// has signalled, or that its host has waited for.
Milestone milestoneOfOtherProcess();
std::shared_ptr<check::Sequence> newSequence();
void noteHostHasReached(const Milestone& milestone);
// Call within the function's turn. A host function may tell any host thread how far its stream has
// got, so the host counts as having waited for that work.
void noteHostFunctionRuns();

// For a task that runs other tasks, as a graph launch does. asBranch() wraps a task that runs in
// parallel with the current task, on its own queue.
void noteTaskHasAwaited(const Milestone& milestone);
void noteTaskHasReached(const Milestone& milestone);
std::unique_ptr<scheduler::Task> asBranch(std::unique_ptr<scheduler::Task> task,
                                          std::vector<Milestone> awaited, const Milestone& reached);

struct Milestones {
  Milestone awaited;
  Milestone reached;
};

// Without a checker this class does nothing, and inOrder() returns the task unchanged.
class StreamHistory {
 public:
  std::unique_ptr<scheduler::Task> inOrder(const StreamQueue& queue,
                                           std::unique_ptr<scheduler::Task> task,
                                           const Milestones& milestones);
  void awaitEverywhere(const Milestone& milestone);

  // All the work that has ended.
  const Milestone& everything() const { return everything_; }
  void noteHostHasWaitedFor(const StreamQueue& queue) const;

 private:
  const Milestone everything_ = newMilestone();
  const Milestone legacy_ = newMilestone();
  const Milestone blocking_ = newMilestone();
  std::vector<Milestone> awaitedEverywhere_;
};

}  // namespace hostwarp::core
