// How a batch waits for the other ranks: it parks, and gives its worker to other work.
#pragma once

#include <chrono>

#include "libraries/call.h"
#include "libraries/nccl/inbox.h"

namespace hostwarp::libraries::nccl {

class Waiter {
 public:
  Waiter(Run& run, Inbox& inbox, const std::atomic<bool>& isStopped)
      : run_(run), inbox_(inbox), isStopped_(isStopped) {}

  // Returns whether messages have come. It gives up after a while, so that the caller can look into
  // why not. Fails if the communicator is stopped.
  bool awaitMessages() {
    constexpr std::chrono::milliseconds kPatience(100);
    const auto end = std::chrono::steady_clock::now() + kPatience;
    for (bool isFirst = true;; isFirst = false) {
      require(!isStopped_, ncclInvalidUsage);
      if (inbox_.collect()) return true;
      if (std::chrono::steady_clock::now() > end) return false;
      run_.park(/*hasProgressed=*/isFirst);
    }
  }

 private:
  Run& run_;
  Inbox& inbox_;
  const std::atomic<bool>& isStopped_;
};

}  // namespace hostwarp::libraries::nccl
