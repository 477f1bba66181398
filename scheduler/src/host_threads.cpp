#include "host_threads.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <system_error>

namespace hostwarp::scheduler {

void HostThreads::run(std::function<void()> call) {
  const std::lock_guard lock(mutex_);
  calls_.push_back(std::move(call));
  if (calls_.size() <= idleThreads_) return hasCalls_.notify_one();
  ++idleThreads_;
  startThread();
}

// std::thread cannot be given a stack size.
void HostThreads::startThread() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  size_t usualBytes = 0;
  pthread_attr_getstacksize(&attributes, &usualBytes);
  pthread_attr_setstacksize(&attributes, std::max(usualBytes, stackBytes_));
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  const auto start = [](void* self) -> void* {
    static_cast<HostThreads*>(self)->serve();
    return nullptr;
  };
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, start, this);
  pthread_attr_destroy(&attributes);
  if (error) throw std::system_error(error, std::generic_category(), "cannot start a thread");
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
