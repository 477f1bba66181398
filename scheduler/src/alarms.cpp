#include "alarms.h"

#include <utility>

namespace hostwarp::scheduler {

void Alarms::set(Clock::time_point time, std::function<void()> call) {
  const std::lock_guard lock(mutex_);
  const auto added = calls_.emplace(time, std::move(call));
  if (!std::exchange(hasThread_, true)) return threads_.run([this] { serve(); });
  if (added == calls_.begin()) hasNewFirst_.notify_one();
}

void Alarms::serve() {
  std::unique_lock lock(mutex_);
  while (!calls_.empty()) {
    if (const Clock::time_point first = calls_.begin()->first; Clock::now() < first) {
      hasNewFirst_.wait_until(lock, first);
      continue;
    }
    const auto due = calls_.extract(calls_.begin());
    lock.unlock();
    due.mapped()();
    lock.lock();
  }
  hasThread_ = false;
}

}  // namespace hostwarp::scheduler
