// Threads for calls that may block. Each call in progress has its own, so no call delays another.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

namespace hostwarp::scheduler {

class HostThreads {
 public:
  explicit HostThreads(size_t stackBytes) : stackBytes_(stackBytes) {}

  void run(std::function<void()> call);

 private:
  void startThread();
  void serve();

  const size_t stackBytes_;
  std::mutex mutex_;
  std::condition_variable hasCalls_;
  std::deque<std::function<void()>> calls_;
  size_t idleThreads_ = 0;
};

}  // namespace hostwarp::scheduler
