// Ordered, asynchronous queues of tasks. Everything here may be called from any thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

#include "scheduler/grid.h"

namespace hostwarp::scheduler {

class Timeline;

// A place in a queue, reached when every task up to it has ended. An empty one is always reached.
class Point {
 public:
  Point() = default;

  bool reached() const;
  // As reached(), for a thread that will ask again instead of waiting.
  bool poll() const;
  // Helps to run the awaited tasks' blocks if a seat is free, and sleeps otherwise.
  void wait() const;
  // Ends the delay of each late task before this point, as wait() does.
  void hurry() const;
  // Whether the point's queue is stalled by the delay of a late task.
  bool isDelayed() const;

  friend bool operator==(const Point&, const Point&) = default;

 private:
  friend class Latch;
  friend class Queue;
  friend class Timeline;

  Point(std::shared_ptr<Timeline> timeline, uint64_t ticket)
      : timeline_(std::move(timeline)), ticket_(ticket) {}

  std::shared_ptr<Timeline> timeline_;
  uint64_t ticket_ = 0;
};

struct Done {};
struct OnHostThread {};

// What a task wants before it is asked again: a grid run, a point reached, or a thread of its own,
// on which the next call may block.
using Step = std::variant<Done, Grid*, Point, OnHostThread>;

class Task {
 public:
  virtual ~Task() = default;

  // Called once the tasks before it have ended, and after each step until it is Done. It runs on
  // whichever thread ended the last step, or on the submitting one, so it must be quick.
  virtual Step next() noexcept = 0;

  // Uses oneTBB's allocator: one thread allocates tasks and another frees them, so with malloc the
  // two would contend for a lock.
  static void* operator new(size_t size);
  static void operator delete(void* task);

 protected:
  // The task queued after this one, if any. Only when shuffling, and while this task runs.
  Task* nextInQueue() const;

 private:
  friend class Timeline;
  std::unique_ptr<Task> following_;
  bool mayBeHeldBack_ = false;                       // Cleared when the task starts.
  std::chrono::steady_clock::time_point notBefore_;  // When a late task's delay ends.

  // These are set if the order is shuffled.
  uint64_t number_ = 0;
  Timeline* timeline_ = nullptr;
};

// A late task starts when somebody waits or keeps polling for it, or else after a short delay.
enum class Start { AtOnce, Late };

// A task that does nothing but wait.
std::unique_ptr<Task> waitFor(Point point);

// The threads that queues share. It starts none until there is work, and is never destroyed.
class Scheduler {
 public:
  struct Options {
    unsigned workers = 1;  // At most so many threads run blocks at once, waiting threads included.
    size_t stackBytes = 8 << 20;  // Of the threads that it starts, whatever `ulimit -s` says.
    // If set, every task is late, and one thread runs them in an adversarial order from this seed.
    std::optional<uint64_t> shuffleSeed;
    // If set, gives the thread limit, at least 1, for a grid that starts now. Must be quick.
    unsigned (*threadsForGrid)() = nullptr;
  };

  // Marks the program as busy preparing a task, so that the shuffler does not take the pause for
  // the end of submissions and start running work.
  class Preparation {
   public:
    explicit Preparation(Scheduler& scheduler);
    ~Preparation();
    Preparation(const Preparation&) = delete;

   private:
    Scheduler& scheduler_;
  };

  static Scheduler& create(const Options& options);

 private:
  friend class Timeline;
  struct Threads;

  explicit Scheduler(const Options& options);

  Threads& threads_;
};

// A handle: copies refer to the same queue. Submitted tasks run even if no handle is left.
class Queue {
 public:
  // Grids of a lower rank start first.
  explicit Queue(Scheduler& scheduler, int rank = 0);

  Point submit(std::unique_ptr<Task> task, Start start = Start::AtOnce) const;
  // Holds later tasks back until `point` is reached.
  void submitWait(const Point& point) const;

  // The point after the tasks submitted so far.
  Point end() const;
  bool isIdle() const;
  bool holds(const Point& point) const { return point.timeline_ == timeline_; }

  // If more than `limit` tasks are pending, waits until half as many are.
  void limitBacklog(uint64_t limit) const;

 private:
  std::shared_ptr<Timeline> timeline_;
};

// A point that is reached when the latch is opened or destroyed.
class Latch {
 public:
  explicit Latch(Scheduler& scheduler);
  Latch(Latch&&) = default;
  ~Latch() { open(); }  // NOLINT(bugprone-exception-escape): only if memory runs out.

  // Must be called before open().
  Point point() const { return {timeline_, 1}; }
  // Tasks that wait for the latch take their next steps on the calling thread.
  void open();

 private:
  std::shared_ptr<Timeline> timeline_;
};

}  // namespace hostwarp::scheduler
