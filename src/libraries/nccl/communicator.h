// One rank of a communicator: its life, its errors, and its batches.
#pragma once

#include "libraries/call.h"
#include "libraries/handles.h"
#include "libraries/nccl/inbox.h"
#include "libraries/nccl/stream_order.h"

namespace hostwarp::libraries::nccl {

class Communicator {
 public:
  Communicator(int device, bool isBlocking, bool listens);

  const int device;
  const bool isBlocking;

  // The rank and the number of ranks are known once the communicator is ready.
  Mesh& mesh() { return *mesh_; }
  const std::atomic<bool>& isStopped() const { return isStopped_; }

  // While a thread of ours sets it up, or splits it, it is in progress.
  void beginSetUp() { ++setUps_; }
  void endSetUp(const std::optional<Failure>& failure);

  // What ncclCommGetAsyncError() reports.
  ncclResult_t poll();
  void requireNoSetUp() const;
  // Also fails unless the first set-up has succeeded.
  void requireSetUp();
  // Also fails if the communicator has failed.
  void requireReady();
  // Also fails if it accepts no more operations.
  void requireOpen();

  // The batch keeps `self`, and a graph may keep the batch.
  static void launch(const std::shared_ptr<Communicator>& self,
                     std::vector<RankOperation> operations, std::span<const cudaStream_t> streams);

  void requireNotFinalized() const;
  void finalize();
  // Its operations end at once, but it can still be split.
  void revoke();
  // The last call is one of these. Destroying waits for the operations, and fails if one has.
  void destroy();
  void abort();

  bool hasLaunched = false;
  std::map<ncclRedOp_t, Factor> factors;
  std::mutex registrationsMutex;  // An allocator may register memory on any thread.
  std::map<const void*, void*> registrations;

 private:
  class Work;

  void perform(Run& run, std::span<const RankOperation> operations);
  void holdStream(Run& run, const Failure& failure);
  void noteFailure(const Failure& failure);
  std::optional<Failure> failure() const;
  void requireNoFailure();
  Failure departure(const char* verb) const;

  LaunchOrder order_;
  const std::shared_ptr<Mesh> mesh_;
  Inbox inbox_{*mesh_};
  std::atomic<int> setUps_ = 0;
  std::atomic<bool> isRunning_ = false, isFinalized_ = false, isEnding_ = false;
  std::atomic<bool> isStopped_ = false, isRevoked_ = false, isDestroyed_ = false;
  std::atomic<bool> isConnected_ = false, isWatched_ = false, isFailureSeen_ = false;
  mutable std::mutex mutex_;
  std::optional<Failure> failure_;
};

using Communicators = Handles<Communicator, ncclComm_t, ncclInvalidArgument>;

// Fails if there is none.
std::shared_ptr<Communicator> communicatorOf(ncclComm_t handle);

}  // namespace hostwarp::libraries::nccl
