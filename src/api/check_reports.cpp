// Collects the checker's findings: after each test that pytest runs, and when the process exits. At
// exit, any finding turns a status of 0 into 1.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "api/pending_work.h"
#include "check/checker.h"
#include "core/memory/checking.h"
#include "os/stack.h"

namespace hostwarp::api {
namespace {

// An exit handler that is registered this late runs after every destructor, so their frees are
// seen.
[[gnu::destructor]] void finishAtExit() {
  if (!core::isCheckedProcess()) return;
  awaitPendingWork();  // What is found must not depend on how far the work has got.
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
