// Finds kernels that never ran, in a run that would otherwise look clean.
#pragma once

#include <map>
#include <mutex>
#include <thread>

#include "check/findings.h"

namespace hostwarp::check {

// Each is called on the thread of the program that it concerns.
class RefusedLaunches {
 public:
  explicit RefusedLaunches(Findings& findings) : findings_(findings) {}

  // A GPU might have run it.
  void onNotRun(const std::string& kernel, const std::string& error);
  // For a launch with no result of its own, as <<<...>>> is.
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
