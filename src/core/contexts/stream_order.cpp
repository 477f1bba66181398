#include "core/contexts/stream_order.h"

#include "core/settings.h"
#include "core/status.h"

namespace hostwarp::core {

using scheduler::Point;

void StreamOrder::LaneList::add(const std::shared_ptr<Lane>& lane) {
  if ((*lane).*flag_) return;
  if (lanes_.size() >= dropIdleAt_) dropIdle();
  (*lane).*flag_ = true;
  lanes_.push_back(lane);
}

void StreamOrder::LaneList::dropIdle() {
  std::erase_if(lanes_, [&](const std::shared_ptr<Lane>& lane) {
    (*lane).*flag_ = !lane->queue.isIdle();
    return !((*lane).*flag_);
  });
  dropIdleAt_ = 2 * lanes_.size() + 8;
}

std::vector<Point> StreamOrder::LaneList::ends() {
  if (lanes_.empty()) return {};
  dropIdle();
  std::vector<Point> points;
  points.reserve(lanes_.size());
  for (const std::shared_ptr<Lane>& lane : lanes_) points.push_back(lane->queue.end());
  return points;
}

void StreamOrder::LaneList::clear() {
  for (const std::shared_ptr<Lane>& lane : lanes_) (*lane).*flag_ = false;
  lanes_.clear();
}

Point StreamOrder::enqueue(const std::shared_ptr<Lane>& lane, std::unique_ptr<scheduler::Task> task,
                           const Point& after, const Milestones& milestones,
                           scheduler::Start start) {
  const scheduler::Queue& queue = lane->queue;
  const std::lock_guard lock(mutex_);
  require(!closed_, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  if (lane->kind == Lane::Kind::Legacy) {
    for (const Point& end : unjoined_.ends()) queue.submitWait(end);
    unjoined_.clear();
  } else if (lane->kind == Lane::Kind::Blocking) {
    if (lane->legacyAwaited_ != legacyEnd_) queue.submitWait(lane->legacyAwaited_ = legacyEnd_);
    unjoined_.add(lane);
  }
  if (lane->loadAwaited_ != loadEnd_) queue.submitWait(lane->loadAwaited_ = loadEnd_);
  std::erase_if(awaitedEverywhere_, [](const Point& point) { return point.reached(); });
  for (const Point& point : awaitedEverywhere_) queue.submitWait(point);
  queue.submitWait(after);
  pending_.add(lane);

  task = history_.inOrder(*lane, std::move(task), milestones);
  Point end = task ? queue.submit(std::move(task), start) : queue.end();
  if (lane->kind == Lane::Kind::Legacy) legacyEnd_ = end;
  return end;
}

std::vector<Point> StreamOrder::pendingWork() {
  const std::lock_guard lock(mutex_);
  return pending_.ends();
}

std::vector<Point> StreamOrder::workBefore(const Lane& lane) {
  std::vector<Point> points;
  if (lane.kind == Lane::Kind::Legacy) {
    const std::lock_guard lock(mutex_);
    points = unjoined_.ends();
  }
  if (!lane.queue.isIdle()) points.push_back(lane.queue.end());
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
