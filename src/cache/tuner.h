// Recompiles a kernel as its running time justifies: first a quick build, then an optimised build,
// and then whichever rival of that proves faster. See docs/kernel-cache.md.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "cache/builds.h"
#include "cache/tiering.h"
#include "cache/trial.h"

namespace hostwarp::cache {

// Thread-safe. Builds last as long as their Tuner.
class Tuner : public std::enable_shared_from_this<Tuner> {
 public:
  using Duration = std::chrono::nanoseconds;

  struct Start {
    Tiering tiering = Tiering::Measured;
    bool isInDemand = false;  // The launch is large, so a quick build would not pay.
    // A build of a more general variant. If set, it is used until the kernel has run long enough to
    // justify compiling this variant.
    const Build* standIn = nullptr;
  };

  // Some neighbouring blocks, and the code to run them in.
  struct Slice {
    const Build* build;
    uint64_t blocks;
    const Build* onTrial = nullptr;  // The rival, if the slice is part of its trial.
  };

  // Waits for the first build, and throws CompileError.
  Tuner(const SharedProgram& program, Subject subject, const Start& start);

  const Build& best() const { return *best_.load(std::memory_order_acquire); }
  // Whether best() is final. Until then, launches must use planSlice() and report their times.
  bool isSettled() const { return isSettled_.load(std::memory_order_acquire); }

  Slice planSlice(uint64_t mostBlocks);
  // Call on the thread that ran the slice, with the CPU time that it took.
  void noteTrial(const Slice& slice, Duration time);
  // Ends the trial of a rival that a launch cannot run in, since that trial might never finish.
  void dismiss(const Build& rival);
  void noteSlice(const Slice& slice, Duration time);

  // Adds to the kernel's running time. Returns whether that has started a compile which is brief
  // enough for awaitCompile().
  bool noteRunningTime(Duration time, const SharedProgram& program);
  // Before a large launch: compiles the optimised build now and waits, if that will be brief.
  void demandOptimized(const SharedProgram& program);
  void awaitCompile();

 private:
  using Lock = std::unique_lock<std::mutex>;

  // All of these need the mutex.
  const Build& keep(Build build);
  void planNextStep();
  bool order(const SharedProgram& program);
  void receive(std::vector<Build> builds);
  void endTrial(Trial::Side winner);
  void remember(const compiler::Recipe& best) const;
  std::vector<compiler::Recipe> recall() const;
  void log(std::string_view event, const Build& build) const;

  void loadEveryBuild(const SharedProgram& program);

  const Subject subject_;
  const Tiering tiering_;

  std::atomic<const Build*> best_ = nullptr;
  std::atomic<const Build*> rival_ = nullptr;  // The first of rivals_.
  std::atomic<bool> isSettled_ = false;
  std::atomic<uint64_t> blocksInSlice_ = 1;
  std::atomic<uint64_t> turns_ = 0;            // Only for Tiering::Mixed.
  std::atomic<Duration::rep> timeToEarn_ = 0;  // Running time left until wanted_ is compiled.

  std::mutex mutex_;
  std::condition_variable hasCompiled_;
  std::deque<Build> builds_;
  bool isOwnOptimized_ = false;
  compiler::Recipe bestRecipe_;  // The recipe under which best_ is cached.
  std::vector<compiler::Recipe> wanted_;
  Duration wantedCompileTime_{};
  bool isCompiling_ = false;
  std::deque<const Build*> rivals_;
  Trial trial_;
  std::vector<compiler::Recipe> beaten_;
};

}  // namespace hostwarp::cache
