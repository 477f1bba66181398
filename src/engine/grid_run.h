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

// What a kernel adds to a device address to find its bytes: 0 for registered host memory that
// allows this use. Any other host address then faults.
abi::u64 hostOffsetOf(const abi::Launch* launch, abi::u64 address, abi::Use use);

// The runtime's side of a launch. Called on worker threads, many at once.
class LaunchHost {
 public:
  virtual ~LaunchHost() = default;

  // A bad device address met here ends the launch as one in the kernel does, by a long jump:
  // touch device memory only while holding no lock.
  virtual abi::u64 serve(abi::Service service, ServiceArguments arguments,
                         const ThreadPlace& place) = 0;

  // How many of its blocks the device has room for at once.
  virtual uint64_t residentBlocks() const = 0;

  // Called once, for the first fault.
  virtual void onFault(const FaultReport& report) = 0;

  // When shuffled: all of its blocks have let the next kernel start, if that may start early.
  virtual void startDependent() = 0;

  // A kernel that was compiled with checks needs one.
  virtual std::unique_ptr<Observer> makeObserver() { return nullptr; }
};

// The scheduler's blocks are whole clusters, or when shuffled, the whole grid is one. What `launch`
// points to must outlive the run.
class GridRun final : public scheduler::Grid {
 public:
  GridRun(const abi::Kernel& kernel, const abi::Launch& launch, LaunchHost& host);
  ~GridRun() override;

  // The same launch in another build of its kernel, for blocks that this run is not given. The two
  // stop together, and it lasts as long as this one. Safe from many threads.
  GridRun& inCodeOf(const abi::Kernel& kernel);
  // The one of them whose launch() that is, or null.
  const GridRun* runOf(const abi::Launch* launch) const;

  // For a kernel that was compiled to be shuffled, before it runs.
  void shuffle(const Chance& chance);
  // See ShuffledRun::runEarly.
  void runEarly();

  const abi::Code& code() const { return code_; }
  const abi::Launch& launch() const { return launch_; }
  uint64_t clusterCount() const { return clusterCount_; }
  uint64_t residentClusters() const;

  // Whether it has no room for its next cluster, and the others have only polled for so long. It
  // must be asked again and again.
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
  friend class Cluster;
  friend class ShuffledRun;

  GridRun(const abi::Kernel& kernel, GridRun& first);

  const abi::Code& code_;
  const abi::u32 counterCount_;
  abi::Launch launch_;
  const uint64_t clusterCount_ = launch_.grid.volume() / launch_.cluster.volume();
  LaunchHost& host_;
  const uint64_t signalTicket_;
  std::atomic<bool> firstIsStopped_ = false;
  std::atomic<bool>& stopped_ = firstIsStopped_;
  std::atomic<GridRun*> next_ = nullptr;       // In other code. Owned.
  std::atomic<uint64_t> startedClusters_ = 0;  // Counted only if it polls.
  StallDetector stall_;
  std::unique_ptr<ShuffledRun> shuffled_;
};

}  // namespace hostwarp::engine
