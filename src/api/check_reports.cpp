// Where the checker sums up: after each test that pytest runs, and when the process exits. There it
// turns a status of 0 into 1 if it found anything.
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>
#include <thread>

#include "check/checker.h"
#include "core/contexts/context.h"
#include "core/memory/checking.h"
#include "os/stack.h"

namespace hostwarp::api {
namespace {

// A kernel that is still running may be waiting for something that will never come.
constexpr std::chrono::seconds kLongestWait{10};

// What is found must not depend on how far the work has got. The checker does not hear of this
// wait, since the program has not asked for it.
void awaitPendingWork() {
  // Work that outlasted one wait holds up no other, as long as it goes on.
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

// A handler that is added this late runs after every destructor, which may still free memory.
[[gnu::destructor]] void finishAtExit() {
  if (!core::isCheckedProcess()) return;
  awaitPendingWork();
  on_exit(
      [](int status, void*) {
        bool fails = false;
        os::withStackRoom([&] { fails = core::checker()->finish(); });
        // Only the low byte of a status is seen.
        if (!fails || (status & 0xff) != EXIT_SUCCESS) return;
        std::fflush(nullptr);
        _exit(EXIT_FAILURE);
      },
      nullptr);
}

}  // namespace

// For src/python/hostwarp/pytest_plugin.py. The text lasts until this thread calls again.
extern "C" [[gnu::visibility("default")]] const char* hostwarp_take_reports() {
  if (!core::isCheckedProcess()) return "";
  awaitPendingWork();
  thread_local std::string reports;
  os::withStackRoom([] { reports = core::checker()->findings.takeReports(); });
  return reports.c_str();
}

}  // namespace hostwarp::api
