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
struct Lane {
  enum class Kind { Legacy, Blocking, NonBlocking };

  Lane(Kind kind, int priority) : kind(kind), queue(sharedScheduler(), priority) {}

  const Kind kind;
  const scheduler::Queue queue;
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
  scheduler::Point enqueue(const std::shared_ptr<Lane>& lane, std::unique_ptr<scheduler::Task> task,
                           const scheduler::Point& after, const Milestones& milestones,
                           scheduler::Start start);

  // The ends of pending work: in all lanes, or that which the next work in `lane` must wait for.
  std::vector<scheduler::Point> pendingWork();
  std::vector<scheduler::Point> workBefore(const Lane& lane);

  // Holds back all later work in every lane.
  void waitEverywhere(const scheduler::Point& point, const Milestone& milestone);

  // Models lazy loading: a GPU loads a kernel after all earlier work, and before all later work.
  void noteKernelLoaded();
  bool isLoadPending() const { return !loads_.isIdle(); }

  const StreamHistory& history() const { return history_; }

  // Refuses further work.
  void close();

 private:
  // Lanes that may have work. Each lane's flag says whether it is listed.
  class LaneList {
   public:
    explicit LaneList(bool Lane::* flag) : flag_(flag) {}

    void add(const std::shared_ptr<Lane>& lane);
    std::vector<scheduler::Point> ends();
    void clear();

   private:
    void dropIdle();

    bool Lane::* const flag_;
    std::vector<std::shared_ptr<Lane>> lanes_;
    size_t dropIdleAt_ = 0;
  };

  std::mutex mutex_;
  bool closed_ = false;
  StreamHistory history_;
  scheduler::Point legacyEnd_, loadEnd_;
  const scheduler::Queue loads_{sharedScheduler()};
  std::vector<scheduler::Point> awaitedEverywhere_;
  LaneList pending_{&Lane::isPending_};
  // Blocking lanes with work that the legacy lane has not waited for.
  LaneList unjoined_{&Lane::isUnjoined_};
};

}  // namespace hostwarp::core
