// Runs a launch in slices, each in the build that the kernel's tuner picks, and reports the times.
#pragma once

#include <chrono>
#include <optional>

#include "cache/tuner.h"
#include "core/modules/function.h"
#include "engine/grid_run.h"

namespace hostwarp::core {

class TunedGrid final : public scheduler::Grid {
 public:
  // `grid` runs `choice.build`. All three arguments must outlive this object.
  TunedGrid(engine::GridRun& grid, const Function& function, const Function::Choice& choice)
      : grid_(grid), function_(function), choice_(choice), tuner_(*choice.code.tuner) {}

  // Call when the launch is due. Returns the run for the hang watch, which may use a newer build.
  engine::GridRun& start();
  // The grid for the scheduler to run, after start().
  scheduler::Grid& blocks() { return isSliced_ ? static_cast<Grid&>(*this) : *started_; }
  void end();

  uint64_t size() const override { return grid_.size(); }
  bool mayPark() const override { return false; }
  Progress run(uint64_t first, uint64_t last) override;

 private:
  using Clock = std::chrono::steady_clock;

  // Null if this launch cannot run in that build.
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
