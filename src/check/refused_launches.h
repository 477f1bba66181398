// Finds kernels that never ran, in a run that would otherwise look clean.
#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "check/findings.h"

namespace hostwarp::check {

// The on...() functions must be called on the program thread that made the API call.
class RefusedLaunches {
 public:
  explicit RefusedLaunches(Findings& findings) : findings_(findings) {}

  // Hostwarp cannot run the kernel, though a GPU might.
  void onNotRun(const std::string& kernel, const std::string& error);
  // For a refused launch that cannot return its error, such as <<<...>>>.
  void onSilentRefusal(const std::string& kernel, const std::string& error);
  void onLastErrorRead();

  // At the end, on any thread.
  void reportUnread();

 private:
  Findings& findings_;
  std::mutex mutex_;
  std::map<std::thread::id, std::map<CallStack, Finding>> unread_;
};

}  // namespace hostwarp::check
