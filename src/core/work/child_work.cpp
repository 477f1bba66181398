#include "core/work/child_work.h"

#include "core/contexts/context.h"

namespace hostwarp::core {

uint64_t ChildWork::createStream() {
  const std::lock_guard lock(mutex_);
  return streams_.try_emplace(newHandleValue(), sharedScheduler()).first->first;
}

void ChildWork::destroyStream(uint64_t stream) {
  const std::lock_guard lock(mutex_);
  require(streams_.erase(stream) > 0);
}

uint64_t ChildWork::createEvent() {
  const std::lock_guard lock(mutex_);
  return events_.try_emplace(newHandleValue()).first->first;
}

void ChildWork::destroyEvent(uint64_t event) {
  const std::lock_guard lock(mutex_);
  require(events_.erase(event) > 0);
}

void ChildWork::record(uint64_t event, DeviceStream stream) {
  const std::lock_guard lock(mutex_);
  eventOf(event) = queueOf(stream).end();
}

void ChildWork::waitFor(uint64_t event, DeviceStream stream) {
  const std::lock_guard lock(mutex_);
  queueOf(stream).submitWait(eventOf(event));
}

// The GPU counts every unfinished child against the limit, which depends on timing. We count only
// those that cannot have finished: the grid's ancestors, and the tails that wait for it.
void ChildWork::launch(KernelLaunch launch, DeviceStream stream) {
  {
    const std::lock_guard lock(mutex_);
    if (ancestry_.depth + tails_.size() >=
        context_.limits().get(CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT)) {
      fail(cudaErrorLaunchPendingCountExceeded,
           "a kernel's launch failed: too many are pending (raise "
           "cudaLimitDevRuntimePendingLaunchCount)");
    }
  }
  submit(taskFor(std::move(launch), context_, ancestryIn(stream)), stream);
}

Ancestry ChildWork::ancestryIn(DeviceStream stream) {
  if (stream.handle != DeviceStream::kTail) return {ancestry_.graph, nullptr, ancestry_.depth + 1};
  return {ancestry_.graph, ancestry_.tails ? ancestry_.tails : &tails_, ancestry_.depth};
}

void ChildWork::submit(std::unique_ptr<scheduler::Task> task, DeviceStream stream) {
  const std::lock_guard lock(mutex_);
  if (stream.handle == DeviceStream::kTail) {
    tails_.push_back(std::move(task));
  } else if (stream.handle == DeviceStream::kFireAndForget) {
    rememberEnd(scheduler::Queue(sharedScheduler()).submit(std::move(task)));
  } else {
    rememberEnd(queueOf(stream).submit(std::move(task)));
  }
}

scheduler::Step ChildWork::finish() {
  for (; !ends_.empty(); ends_.pop_back())
    if (!ends_.back().reached()) return ends_.back();

  // A tail launch splices its own tails into its parent's list, right after itself, so that a chain
  // of any length runs in constant memory.
  if (Tails* outer = ancestry_.tails) outer->splice(std::next(outer->begin()), tails_);
  for (; !tails_.empty(); tails_.pop_front()) {
    scheduler::Step step = tails_.front()->next();
    if (!std::holds_alternative<scheduler::Done>(step)) return step;
  }
  return scheduler::Done{};
}

const scheduler::Queue& ChildWork::queueOf(DeviceStream stream) {
  if (stream.handle < DeviceStream::kTail)
    return blockStreams_.try_emplace(stream.block, sharedScheduler()).first->second;
  const auto found = streams_.find(stream.handle);
  require(found != streams_.end());
  return found->second;
}

scheduler::Point& ChildWork::eventOf(uint64_t event) {
  const auto found = events_.find(event);
  require(found != events_.end());
  return found->second;
}

// Prunes ended work, so that memory is in proportion to pending work, not to all launches.
void ChildWork::rememberEnd(scheduler::Point end) {
  ends_.push_back(std::move(end));
  if (ends_.size() < pruneAt_) return;
  std::erase_if(ends_, [](const scheduler::Point& point) { return point.reached(); });
  std::erase_if(blockStreams_, [](const auto& entry) { return entry.second.isIdle(); });
  pruneAt_ = 2 * (ends_.size() + blockStreams_.size()) + 64;
}

}  // namespace hostwarp::core
