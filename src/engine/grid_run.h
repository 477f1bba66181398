// Runs the blocks of one launch. The engine owns shared memory, local memory and frames, and
// turns a kernel's faults into results.
#pragma once

#include <atomic>
#include <memory>
#include <span>

#include "abi/kernel.h"
#include "engine/observer.h"
#include "engine/stall_detector.h"
#include "scheduler/grid.h"

namespace hostwarp::engine {

class Chance;
class ShuffledRun;

struct ThreadPlace {
  abi::Dim3 block, thread;
};

struct FaultReport {
  abi::Fault fault = abi::Fault::None;
  abi::Dim3 block;
  uint64_t address = 0;         // The device address, for a bad access where it is known.
  const char* cause = nullptr;  // If the engine can say more than the fault does.
};

using ServiceArguments = std::span<const abi::u64, abi::kServiceArguments>;

// The offset that a kernel adds to a device address to get a host address. It is 0 for registered
// host memory that allows this use. Any other host address gets the usual offset, and so faults.
abi::u64 hostOffsetOf(const abi::Launch* launch, abi::u64 address, abi::Use use);

// The runtime's side of a launch. Called on worker threads, many at once.
class LaunchHost {
 public:
  virtual ~LaunchHost() = default;

  // A bad device address here ends the launch by a long jump, as it does in the kernel. So touch
  // device memory only while holding no lock.
  virtual abi::u64 serve(abi::Service service, ServiceArguments arguments,
                         const ThreadPlace& place) = 0;

  // How many of the launch's blocks the device has room for at once.
  virtual uint64_t residentBlocks() const = 0;

  // Called once, for the first fault.
  virtual void onFault(const FaultReport& report) = 0;

  // When shuffling: called once all blocks have triggered the dependent launch, or ended.
  virtual void startDependent() = 0;

  // Must not return null for a kernel that was compiled with checks.
  virtual std::unique_ptr<Observer> makeObserver() { return nullptr; }
};

// Each of the scheduler's blocks is a whole cluster or, when shuffling, the whole grid. What
// `launch` points to must outlive the run.
class GridRun final : public scheduler::Grid {
 public:
  GridRun(const abi::LoadedKernel& kernel, const abi::Launch& launch, LaunchHost& host);
  ~GridRun() override;

  // A run of the same launch in another build of the kernel, for blocks that this run is not given.
  // The two stop together, and this run owns the other. Thread-safe.
  GridRun& inCodeOf(const abi::LoadedKernel& kernel);
  // Among this run and those from inCodeOf(), the run with that launch(), or null.
  const GridRun* runOf(const abi::Launch* launch) const;

  // For a kernel that was compiled to be shuffled, before it runs.
  void shuffle(const Chance& chance);
  // See ShuffledRun::runEarly.
  void runEarly();

  const abi::Code& code() const { return code_; }
  const abi::Launch& launch() const { return launch_; }
  uint64_t clusterCount() const { return clusterCount_; }
  uint64_t residentClusters() const;

  // Whether clusters are waiting to start while all resident clusters have only polled for `time`.
  // It must be called periodically.
  bool lookForStall(StallDetector::Clock::duration time);
  uint64_t unstartedClusters() const { return clusterCount() - startedClusters_; }

  uint64_t size() const override { return shuffled_ ? 1 : clusterCount(); }
  bool mayPark() const override;
  uint64_t residentBlocks() const override { return residentClusters(); }
  Progress run(uint64_t first, uint64_t last) override;

  // Blocks that have not started, or are parked, end without running further.
  void cancel() { stopped_.store(true, std::memory_order_relaxed); }
  bool isStopped() const { return stopped_.load(std::memory_order_relaxed); }

 private:
  friend class ClusterRun;
  friend class ShuffledRun;

  GridRun(const abi::LoadedKernel& kernel, GridRun& first);

  const abi::Code& code_;
  const abi::u32 counterCount_;
  abi::Launch launch_;
  const uint64_t clusterCount_ = launch_.grid.volume() / launch_.cluster.volume();
  LaunchHost& host_;
  const uint64_t signalTicket_;
  std::atomic<bool> firstIsStopped_ = false;
  std::atomic<bool>& stopped_ = firstIsStopped_;
  std::atomic<GridRun*> next_ = nullptr;       // The next run from inCodeOf(). Owned.
  std::atomic<uint64_t> startedClusters_ = 0;  // Counted only if the kernel yields.
  StallDetector stall_;
  std::unique_ptr<ShuffledRun> shuffled_;
};

}  // namespace hostwarp::engine
