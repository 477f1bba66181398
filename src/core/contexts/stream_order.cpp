#include "core/contexts/stream_order.h"

#include "core/settings.h"
#include "core/status.h"

namespace hostwarp::core {

using scheduler::Point;

void StreamOrder::QueueList::add(const std::shared_ptr<StreamQueue>& queue) {
  if ((*queue).*flag_) return;
  if (queues_.size() >= dropIdleAt_) dropIdle();
  (*queue).*flag_ = true;
  queues_.push_back(queue);
}

void StreamOrder::QueueList::dropIdle() {
  std::erase_if(queues_, [&](const std::shared_ptr<StreamQueue>& queue) {
    (*queue).*flag_ = !queue->tasks.isIdle();
    return !((*queue).*flag_);
  });
  dropIdleAt_ = 2 * queues_.size() + 8;
}

std::vector<Point> StreamOrder::QueueList::ends() {
  if (queues_.empty()) return {};
  dropIdle();
  std::vector<Point> points;
  points.reserve(queues_.size());
  for (const std::shared_ptr<StreamQueue>& queue : queues_) points.push_back(queue->tasks.end());
  return points;
}

void StreamOrder::QueueList::clear() {
  for (const std::shared_ptr<StreamQueue>& queue : queues_) (*queue).*flag_ = false;
  queues_.clear();
}

Point StreamOrder::enqueue(const std::shared_ptr<StreamQueue>& queue,
                           std::unique_ptr<scheduler::Task> task, const Point& after,
                           const Milestones& milestones, scheduler::Start start) {
  const scheduler::Queue& tasks = queue->tasks;
  const std::lock_guard lock(mutex_);
  require(!closed_, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  if (queue->kind == StreamQueue::Kind::Legacy) {
    for (const Point& end : unjoined_.ends()) tasks.submitWait(end);
    unjoined_.clear();
  } else if (queue->kind == StreamQueue::Kind::Blocking) {
    if (queue->legacyAwaited_ != legacyEnd_) tasks.submitWait(queue->legacyAwaited_ = legacyEnd_);
    unjoined_.add(queue);
  }
  if (queue->loadAwaited_ != loadEnd_) tasks.submitWait(queue->loadAwaited_ = loadEnd_);
  std::erase_if(awaitedEverywhere_, [](const Point& point) { return point.reached(); });
  for (const Point& point : awaitedEverywhere_) tasks.submitWait(point);
  tasks.submitWait(after);
  pending_.add(queue);

  task = history_.inOrder(*queue, std::move(task), milestones);
  Point end = task ? tasks.submit(std::move(task), start) : tasks.end();
  if (queue->kind == StreamQueue::Kind::Legacy) legacyEnd_ = end;
  return end;
}

std::vector<Point> StreamOrder::pendingWork() {
  const std::lock_guard lock(mutex_);
  return pending_.ends();
}

std::vector<Point> StreamOrder::workBefore(const StreamQueue& queue) {
  std::vector<Point> points;
  if (queue.kind == StreamQueue::Kind::Legacy) {
    const std::lock_guard lock(mutex_);
    points = unjoined_.ends();
  }
  if (!queue.tasks.isIdle()) points.push_back(queue.tasks.end());
  return points;
}

void StreamOrder::waitEverywhere(const Point& point, const Milestone& milestone) {
  const std::lock_guard lock(mutex_);
  awaitedEverywhere_.push_back(point);
  history_.awaitEverywhere(milestone);
}

// Programs must not rely on this order, so neither the checker nor --shuffle models it.
void StreamOrder::noteKernelLoaded() {
  if (settings().eagerLoading || settings().shuffleSeed) return;
  const std::lock_guard lock(mutex_);
  for (const Point& end : pending_.ends()) loads_.submitWait(end);
  loadEnd_ = loads_.end();
}

void StreamOrder::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
}

}  // namespace hostwarp::core
