// Runs a launch in slices, each in the code that its kernel's tuner wants, and times them for it.
#pragma once

#include <chrono>
#include <optional>

#include "cache/tuner.h"
#include "core/modules/function.h"
#include "engine/grid_run.h"

namespace hostwarp::core {

class TunedGrid final : public scheduler::Grid {
 public:
  // `grid` is in the choice's own build. All three must outlive this.
  TunedGrid(engine::GridRun& grid, const Function& function, const Function::Choice& choice)
      : grid_(grid), function_(function), choice_(choice), tuner_(*choice.code.tuner) {}

  // When the launch's turn has come. Returns the run to watch, which may be in better code.
  engine::GridRun& start();
  // What the scheduler is to run then.
  scheduler::Grid& blocks() { return isSliced_ ? static_cast<Grid&>(*this) : *started_; }
  void end();

  uint64_t size() const override { return grid_.size(); }
  bool mayPark() const override { return false; }
  Progress run(uint64_t first, uint64_t last) override;

 private:
  using Clock = std::chrono::steady_clock;

  // Null if this launch cannot run in that code.
  engine::GridRun* runIn(const cache::Build& build);
  uint64_t runSlice(uint64_t first, uint64_t last);

  engine::GridRun& grid_;
  const Function& function_;
  const Function::Choice& choice_;
  cache::Tuner& tuner_;
  engine::GridRun* started_ = nullptr;
  bool isSliced_ = false;
  // Blocks that park are not sliced: they wait for each other, so only the whole can be timed.
  std::optional<Clock::time_point> startOfWhole_;
};

}  // namespace hostwarp::core
