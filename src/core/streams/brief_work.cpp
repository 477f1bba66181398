#include "core/streams/brief_work.h"

#include <atomic>
#include <mutex>
#include <utility>

#include "core/immortal.h"

namespace hostwarp::core {
namespace {

// Queuing work in another queue starts this queue's brief work, so at most one queue has any.
constinit std::atomic<const StreamQueue*> queueWithBriefWork = nullptr;

struct Latest {
  std::mutex mutex;
  scheduler::Point end;
};

void replaceLatest(const StreamQueue* queue, scheduler::Point end) {
  Latest& latest = immortal<Latest>();
  std::unique_lock lock(latest.mutex);
  std::swap(latest.end, end);
  const bool isOtherQueue = queueWithBriefWork.exchange(queue) != queue;
  lock.unlock();
  if (isOtherQueue) end.hurry();
}

}  // namespace

void noteBriefWork(const StreamQueue& queue, scheduler::Point end) {
  replaceLatest(&queue, std::move(end));
}

void hurryBriefWorkOutside(const StreamQueue& queue) {
  const StreamQueue* holder = queueWithBriefWork.load(std::memory_order_relaxed);
  if (holder && holder != &queue) replaceLatest(nullptr, {});
}

}  // namespace hostwarp::core
