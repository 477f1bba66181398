// Makes calls at given times, on a host thread that is held only while a call is pending.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>

#include "host_threads.h"

namespace hostwarp::scheduler {

class Alarms {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Alarms(HostThreads& threads) : threads_(threads) {}

  // The call must be quick, since it holds up the later ones.
  void set(Clock::time_point time, std::function<void()> call);

 private:
  void serve();

  HostThreads& threads_;
  std::mutex mutex_;
  std::condition_variable hasNewFirst_;
  std::multimap<Clock::time_point, std::function<void()>> calls_;
  bool hasThread_ = false;
};

}  // namespace hostwarp::scheduler
