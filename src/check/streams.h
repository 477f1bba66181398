// The order between operations that the program has asked for, whichever order they ran in.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "check/clock.h"
#include "scheduler/queue.h"

namespace hostwarp::check {

struct Operation;

// All the work that is known to be done at some place: in a stream, at an event, or on the host.
class Progress {
 public:
  Clock clock() const;
  void add(const Clock& clock);

 private:
  mutable std::mutex mutex_;
  Clock clock_;
};

// The host's threads count as one, since we cannot see how they wait for each other.
Progress& hostProgress();

// Operations that run one after another.
struct Sequence : Progress {
  Sequence();

  const uint64_t key;  // In clocks.
  uint64_t length = 0;
  const Operation* latest = nullptr;  // Of its last turn.
};

// An operation's place in the order.
struct Turn {
  // That of the task which this thread is asking for its next step, or null.
  static Turn* current();
  static Clock clockOfCurrent() { return current() ? current()->before : Clock(); }

  Clock after() const;

  uint64_t key = 0;
  uint64_t number = 0;
  Clock before;
  // The operation just before, if nothing but their sequence orders the two; and its own latest.
  const Operation* previous = nullptr;
  const Operation* latest = nullptr;
};

struct Ordering {
  std::shared_ptr<Sequence> sequence;
  Clock start;
  // The scheduler must hold the task back until all that is ever added to these before it is done.
  std::vector<std::shared_ptr<Progress>> follows;
  std::vector<std::shared_ptr<Progress>> feeds;
};

// Runs the task, which may be null, with its turn.
std::unique_ptr<scheduler::Task> inOrder(std::unique_ptr<scheduler::Task> task, Ordering ordering);

// Keys that no clock has yet. Returns the first.
uint64_t newKeys(uint64_t count);

}  // namespace hostwarp::check
