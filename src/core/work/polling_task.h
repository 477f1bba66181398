// A task that waits for something with no notification, such as a word of memory. It polls as a
// grid of one parked block, and so ties up no worker.
#pragma once

#include <memory>

#include "scheduler/queue.h"

namespace hostwarp::core {

class PollingTask : public scheduler::Task, scheduler::Grid {
 public:
  scheduler::Step next() noexcept override {
    if (proceed()) return scheduler::Done{};
    return static_cast<Grid*>(this);
  }

 private:
  class Poller final : public scheduler::ParkedBlock {
   public:
    explicit Poller(PollingTask& task) : task_(task) {}
    bool resume() override { return task_.proceed(); }
    bool isIdle() const override { return true; }

   private:
    PollingTask& task_;
  };

  // Returns whether nothing is left to do.
  virtual bool proceed() = 0;

  uint64_t size() const override { return 1; }
  bool mayPark() const override { return true; }
  Progress run(uint64_t, uint64_t last) override { return {last, std::make_unique<Poller>(*this)}; }
};

}  // namespace hostwarp::core
