#include "host_threads.h"

#include <chrono>
#include <thread>

namespace hostwarp::scheduler {

void HostThreads::run(std::function<void()> call) {
  const std::lock_guard lock(mutex_);
  calls_.push_back(std::move(call));
  if (calls_.size() <= idleThreads_) return hasCalls_.notify_one();
  ++idleThreads_;
  std::thread([this] { serve(); }).detach();
}

void HostThreads::serve() {
  constexpr std::chrono::seconds kIdleLifetime{2};
  std::unique_lock lock(mutex_);
  while (hasCalls_.wait_for(lock, kIdleLifetime, [&] { return !calls_.empty(); })) {
    const std::function<void()> call = std::move(calls_.front());
    calls_.pop_front();
    --idleThreads_;
    lock.unlock();
    call();
    lock.lock();
    ++idleThreads_;
  }
  --idleThreads_;
}

}  // namespace hostwarp::scheduler
