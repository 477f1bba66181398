// When the process exits, the checker sums up, and turns a status of 0 into 1 if it found anything.
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "check/checker.h"
#include "core/contexts/context.h"
#include "core/memory/checking.h"
#include "os/stack.h"

namespace hostwarp::api {
namespace {

using core::Context;

// A kernel that is still running at exit may be waiting for something that will never come.
constexpr std::chrono::seconds kLongestWaitAtExit{10};

// What is found must not depend on how far the work has got when the program ends.
void awaitPendingWork() {
  const auto deadline = std::chrono::steady_clock::now() + kLongestWaitAtExit;
  for (const std::shared_ptr<Context>& context : Context::all()) {
    for (const scheduler::Point& point : context->order().pendingWork()) {
      while (!point.poll() && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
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
}  // namespace hostwarp::api
