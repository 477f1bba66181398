// A kernel's fault ruins its device, in all contexts and for the rest of the process, as on a GPU.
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

  // Only the first fault counts. Returns whether this is it.
  bool raise(Status fault);

  // For a running grid that may be waiting for another, and so would never end after a fault.
  void cancelOnFault(engine::GridRun& grid);
  void forget(engine::GridRun& grid);

 private:
  std::atomic<Status> status_;
  std::mutex mutex_;
  std::set<engine::GridRun*> waitingGrids_;
};

}  // namespace hostwarp::core
