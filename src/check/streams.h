// The order between operations that the program has asked for, whichever order they ran in.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "check/clock.h"
#include "scheduler/queue.h"

namespace hostwarp::check {

struct CheckedOperation;

// A clock of the work known to be done at some place: in a stream, at an event, or on the host.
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

  const uint64_t key;  // The sequence's key in vector clocks.
  uint64_t length = 0;
  const CheckedOperation* latest = nullptr;  // The last operation of the last turn.
};

// An operation's place in the order.
struct Turn {
  // The turn of the task whose next() is running on this thread, or null.
  static Turn* current();
  static Clock clockOfCurrent() { return current() ? current()->before : Clock(); }

  Clock after() const;

  uint64_t key = 0;
  uint64_t number = 0;
  Clock before;
  // `previous` is the preceding operation, if only the sequence orders the two. `latest` is the
  // last operation begun in this turn.
  const CheckedOperation* previous = nullptr;
  const CheckedOperation* latest = nullptr;
};

struct Ordering {
  std::shared_ptr<Sequence> sequence;
  Clock start;
  // The task is ordered after these clocks. The scheduler must hold it back until all earlier work
  // that adds to them is done.
  std::vector<std::shared_ptr<Progress>> follows;
  std::vector<std::shared_ptr<Progress>> feeds;
};

// Wraps a task, which may be null, so that Turn::current() is set while it runs.
std::unique_ptr<scheduler::Task> inOrder(std::unique_ptr<scheduler::Task> task, Ordering ordering);

// Reserves `count` unused vector-clock keys, and returns the first.
uint64_t newKeys(uint64_t count);

}  // namespace hostwarp::check
