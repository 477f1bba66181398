#include "core/streams/brief_work.h"

#include <atomic>
#include <mutex>
#include <utility>

#include "core/immortal.h"

namespace hostwarp::core {
namespace {

// Queuing work in another lane starts this lane's brief work, so at most one lane has any.
constinit std::atomic<const Lane*> laneWithBriefWork = nullptr;

struct Latest {
  std::mutex mutex;
  scheduler::Point end;
};

void replaceLatest(const Lane* lane, scheduler::Point end) {
  Latest& latest = immortal<Latest>();
  std::unique_lock lock(latest.mutex);
  std::swap(latest.end, end);
  const bool isOtherLane = laneWithBriefWork.exchange(lane) != lane;
  lock.unlock();
  if (isOtherLane) end.hurry();
}

}  // namespace

void noteBriefWork(const Lane& lane, scheduler::Point end) { replaceLatest(&lane, std::move(end)); }

void hurryBriefWorkOutside(const Lane& lane) {
  const Lane* holder = laneWithBriefWork.load(std::memory_order_relaxed);
  if (holder && holder != &lane) replaceLatest(nullptr, {});
}

}  // namespace hostwarp::core
