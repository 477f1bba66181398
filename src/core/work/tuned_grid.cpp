#include "core/work/tuned_grid.h"

#include <algorithm>
#include <ctime>

#include "core/modules/module.h"
#include "core/settings.h"

namespace hostwarp::core {
namespace {

// Unlike wall time, this excludes time when the thread is descheduled, but it costs a system call.
std::chrono::nanoseconds cpuTimeOfThread() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

engine::GridRun* TunedGrid::runIn(const cache::Build& build) {
  if (build.kernel->needsSeparateArrays && !choice_.hasSeparateArrays) return nullptr;
  engine::GridRun& run = grid_.inCodeOf(*build.kernel);
  return run.mayPark() == grid_.mayPark() ? &run : nullptr;
}

engine::GridRun& TunedGrid::start() {
  const bool isSettled = tuner_.isSettled();
  isSliced_ = !isSettled && !grid_.mayPark();
  if (!isSettled && !isSliced_) startOfWhole_ = Clock::now();
  started_ = runIn(startOfWhole_ ? *tuner_.planSlice(1).build : tuner_.best());
  if (!started_) started_ = &grid_;
  return isSliced_ ? grid_ : *started_;
}

void TunedGrid::end() {
  if (startOfWhole_)
    tuner_.noteRunningTime(Clock::now() - *startOfWhole_, function_.module().sharedProgram());
}

scheduler::Grid::Progress TunedGrid::run(uint64_t first, uint64_t last) {
  while (first < last && !grid_.isStopped()) first += runSlice(first, last);
  return {last, nullptr};
}

// Returns how many blocks it ran.
uint64_t TunedGrid::runSlice(uint64_t first, uint64_t last) {
  const cache::Tuner::Slice slice = tuner_.planSlice(last - first);
  engine::GridRun* run = runIn(*slice.build);
  if (slice.onTrial && !run) tuner_.dismiss(*slice.onTrial);

  const Clock::time_point start = Clock::now();
  const auto cpuStart = slice.onTrial ? cpuTimeOfThread() : std::chrono::nanoseconds();
  (run ? run : started_)->run(first, first + slice.blocks);
  if (slice.onTrial) tuner_.noteTrial(slice, cpuTimeOfThread() - cpuStart);
  const Clock::duration time = Clock::now() - start;

  tuner_.noteSlice(slice, time);
  const auto workers = static_cast<int64_t>(std::min<uint64_t>(settings().workers, size()));
  if (tuner_.noteRunningTime(time / workers, function_.module().sharedProgram()))
    tuner_.awaitCompile();
  return slice.blocks;
}

}  // namespace hostwarp::core
