// The order between one context's streams: work in the legacy stream comes after all earlier work
// in blocking streams, and before all later. The cost does not grow with the number of idle
// streams.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "core/contexts/stream_history.h"
#include "core/shared_scheduler.h"
#include "scheduler/queue.h"

namespace hostwarp::core {

// A stream's queue, which outlives the stream while it has work.
struct StreamQueue {
  enum class Kind { Legacy, Blocking, NonBlocking };

  StreamQueue(Kind kind, int priority) : kind(kind), tasks(sharedScheduler(), priority) {}

  const Kind kind;
  const scheduler::Queue tasks;
  const std::shared_ptr<check::Sequence> sequence = newSequence();

 private:
  friend class StreamOrder;

  scheduler::Point legacyAwaited_, loadAwaited_;
  bool isPending_ = false;
  bool isUnjoined_ = false;
};

class StreamOrder {
 public:
  // Queues a wait for `after`, then `task`, which may be null. Returns the point after both.
  scheduler::Point enqueue(const std::shared_ptr<StreamQueue>& queue,
                           std::unique_ptr<scheduler::Task> task, const scheduler::Point& after,
                           const Milestones& milestones, scheduler::Start start);

  // The ends of pending work: in all queues, or that which the next work in `queue` must wait for.
  std::vector<scheduler::Point> pendingWork();
  std::vector<scheduler::Point> workBefore(const StreamQueue& queue);

  // Holds back all later work in every queue.
  void waitEverywhere(const scheduler::Point& point, const Milestone& milestone);

  // Models lazy loading: a GPU loads a kernel after all earlier work, and before all later work.
  void noteKernelLoaded();
  bool isLoadPending() const { return !loads_.isIdle(); }

  const StreamHistory& history() const { return history_; }

  // Refuses further work.
  void close();

 private:
  // Queues that may have work. Each queue's flag says whether it is listed.
  class QueueList {
   public:
    explicit QueueList(bool StreamQueue::* flag) : flag_(flag) {}

    void add(const std::shared_ptr<StreamQueue>& queue);
    std::vector<scheduler::Point> ends();
    void clear();

   private:
    void dropIdle();

    bool StreamQueue::* const flag_;
    std::vector<std::shared_ptr<StreamQueue>> queues_;
    size_t dropIdleAt_ = 0;
  };

  std::mutex mutex_;
  bool closed_ = false;
  StreamHistory history_;
  scheduler::Point legacyEnd_, loadEnd_;
  const scheduler::Queue loads_{sharedScheduler()};
  std::vector<scheduler::Point> awaitedEverywhere_;
  QueueList pending_{&StreamQueue::isPending_};
  // Blocking queues with work that the legacy queue has not waited for.
  QueueList unjoined_{&StreamQueue::isUnjoined_};
};

}  // namespace hostwarp::core
