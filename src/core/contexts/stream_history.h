// Tells the checker how one context's work is ordered. Unlike the scheduler's, this order includes
// work that has already ended, so it does not depend on timing.
#pragma once

#include <memory>
#include <vector>

#include "check/streams.h"

namespace hostwarp::core {

struct Lane;

// What an event stands for. Null without a checker.
using Milestone = std::shared_ptr<check::Progress>;

// Null without a checker.
Milestone newMilestone();
// It may come after anything that this process has signalled, or that its host has waited for.
Milestone milestoneOfOtherProcess();
std::shared_ptr<check::Sequence> newSequence();
void noteHostHasReached(const Milestone& milestone);
// In its turn. It may tell any of the host's threads how far its stream has got.
void noteHostFunctionRuns();

// For a task that runs others, as a graph's does. A branch runs beside it, on a queue of its own.
void noteTaskHasAwaited(const Milestone& milestone);
void noteTaskHasReached(const Milestone& milestone);
std::unique_ptr<scheduler::Task> asBranch(std::unique_ptr<scheduler::Task> task,
                                          std::vector<Milestone> awaited, const Milestone& reached);

struct Milestones {
  Milestone awaited;
  Milestone reached;
};

// Without a checker it does nothing, and tasks pass through it.
class StreamHistory {
 public:
  std::unique_ptr<scheduler::Task> inOrder(const Lane& lane, std::unique_ptr<scheduler::Task> task,
                                           const Milestones& milestones);
  void awaitEverywhere(const Milestone& milestone);

  // All the work that has ended.
  const Milestone& everything() const { return everything_; }
  void noteHostHasWaitedFor(const Lane& lane) const;

 private:
  const Milestone everything_ = newMilestone();
  const Milestone legacy_ = newMilestone();
  const Milestone blocking_ = newMilestone();
  std::vector<Milestone> awaitedEverywhere_;
};

}  // namespace hostwarp::core
