// As on a GPU, a kernel's fault is sticky: the device is unusable in all contexts until exit.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "core/status.h"

namespace hostwarp::engine {
class GridRun;
}

namespace hostwarp::core {

class FaultState {
 public:
  Status status() const { return status_.load(std::memory_order_acquire); }
  void requireNone() const {
    if (const Status fault = status(); !fault.ok()) fail(fault);
  }

  // Only the first fault is recorded. Returns whether this was the first.
  bool raise(Status fault);

  // For a running grid that may be waiting for another grid, and so would hang after a fault.
  void cancelOnFault(engine::GridRun& grid);
  void forget(engine::GridRun& grid);

 private:
  std::atomic<Status> status_;
  std::mutex mutex_;
  std::set<engine::GridRun*> waitingGrids_;
};

}  // namespace hostwarp::core
