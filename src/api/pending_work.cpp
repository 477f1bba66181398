#include "api/pending_work.h"

#include <chrono>
#include <mutex>
#include <thread>

#include "core/contexts/context.h"

namespace hostwarp::api {
namespace {

// A kernel that is still running may be waiting for something that will never come.
constexpr std::chrono::seconds kLongestWait{10};

}  // namespace

void awaitPendingWork() {
  // Once a wait has timed out, later calls do not wait while that work is still pending.
  static constinit std::mutex mutex;
  static auto& givenUp = *new scheduler::Point;
  const std::lock_guard lock(mutex);
  const auto deadline = std::chrono::steady_clock::now() + kLongestWait;
  for (const std::shared_ptr<core::Context>& context : core::Context::all()) {
    for (const scheduler::Point& point : context->order().pendingWork()) {
      while (!point.poll()) {
        if (!givenUp.reached()) return;
        if (std::chrono::steady_clock::now() > deadline) givenUp = point;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
    }
  }
}

}  // namespace hostwarp::api
