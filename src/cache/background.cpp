#include "cache/background.h"

#include <pthread.h>

#include <chrono>
#include <mutex>

#include "os/thread.h"

namespace hostwarp::cache {
namespace {

// The wait is bounded: a library's constructor may fork while holding the lock that dlopen needs.
constexpr std::chrono::seconds kLongestForkDelay{1};

std::timed_mutex forkMutex;
thread_local bool holdsForkMutex = false;

void beforeFork() { holdsForkMutex = forkMutex.try_lock_for(kLongestForkDelay); }

void afterFork() {
  if (holdsForkMutex) forkMutex.unlock();
}

}  // namespace

bool runInBackground(std::function<void()> work) {
  [[maybe_unused]] static const int once = pthread_atfork(beforeFork, afterFork, afterFork);
  return os::startQuietThread(std::move(work));
}

ForkDelay::ForkDelay() { forkMutex.lock(); }
ForkDelay::~ForkDelay() { forkMutex.unlock(); }

}  // namespace hostwarp::cache
