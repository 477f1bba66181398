#include "libraries/nccl/communicator.h"

#include <chrono>
#include <thread>

#include "libraries/nccl/batch.h"

namespace hostwarp::libraries::nccl {
namespace {

using namespace std::chrono_literals;

// How long a failed operation holds its stream, for the program to ask for the error, and to abort.
constexpr auto kTimeToAsk = 2s, kTimeToAbort = 20s;

}  // namespace

class Communicator::Work final : public detail::Work {
 public:
  Work(std::shared_ptr<Communicator> owner, std::vector<RankOperation> operations, bool isCaptured)
      : owner_(std::move(owner)), operations_(std::move(operations)), isOwed_(!isCaptured) {}

  // A device that has faulted drops its work, which the other ranks would wait for.
  ~Work() override {  // NOLINT(bugprone-exception-escape): only if memory runs out.
    if (!isOwed_) return;
    owner_->noteFailure({ncclUnhandledCudaError,
                         fmt::format("the device of rank {} has faulted", owner_->mesh_->rank())});
  }

 private:
  void perform(Run& run) const override {
    isOwed_ = false;
    owner_->perform(run, operations_);
  }
  const char* name() const noexcept override {
    return operations_.size() == 1 ? functionOf(operations_[0].signature.kind) : "ncclGroupEnd";
  }
  bool mayPark() const noexcept override { return true; }

  const std::shared_ptr<Communicator> owner_;
  const std::vector<RankOperation> operations_;
  mutable std::atomic<bool> isOwed_;
};

std::shared_ptr<Communicator> communicatorOf(ncclComm_t handle) {
  std::shared_ptr<Communicator> communicator = Communicators::find(handle);
  if (!communicator) refuse(ncclInvalidArgument, "the communicator is null, or has been destroyed");
  return communicator;
}

Communicator::Communicator(int device, bool isBlocking, bool listens)
    : device(device),
      isBlocking(isBlocking),
      order_(device),
      mesh_(Mesh::create(device, listens)) {}

// Errors.

void Communicator::endSetUp(const std::optional<Failure>& failure) {
  if (failure) {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = failure;
  } else {
    isConnected_ = true;
  }
  --setUps_;
}

std::optional<Failure> Communicator::failure() const {
  const std::lock_guard lock(mutex_);
  return failure_;
}

void Communicator::noteFailure(const Failure& failure) {
  const std::lock_guard lock(mutex_);
  if (failure_ || isRevoked_) return;
  report(failure);
  mesh_->sendToAll(Topic::Absent, failure.status, failure.text);
  failure_ = failure;
}

ncclResult_t Communicator::poll() {
  if (setUps_ > 0) return ncclInProgress;
  isWatched_ = true;
  const bool isFinalizing = isFinalized_ && !isBlocking && !order_.hasEnded();
  const std::optional<Failure> failed = isRevoked_ ? std::nullopt : failure();
  if (!failed) return isFinalizing ? ncclInProgress : ncclSuccess;
  setLastError(failed->text);
  isFailureSeen_ = true;
  return failed->status;
}

void Communicator::requireNoFailure() {
  const std::optional<Failure> failed = failure();
  if (!failed) return;
  isFailureSeen_ = true;
  setLastError(failed->text);
  fail(failed->status);
}

void Communicator::requireNoSetUp() const {
  if (setUps_ > 0) {
    refuse(ncclInvalidArgument,
           "the communicator is not ready: wait until ncclCommGetAsyncError reports ncclSuccess");
  }
}

void Communicator::requireSetUp() {
  requireNoSetUp();
  if (!isConnected_) requireNoFailure();
}

void Communicator::requireReady() {
  requireSetUp();
  requireNoFailure();
}

void Communicator::requireOpen() {
  if (isRevoked_) refuse(ncclInvalidUsage, "the communicator has been revoked");
  if (isFinalized_) refuse(ncclInvalidUsage, "the communicator has been finalized");
  requireReady();
}

// Batches.

void Communicator::launch(const std::shared_ptr<Communicator>& self,
                          std::vector<RankOperation> operations,
                          std::span<const cudaStream_t> streams) {
  self->order_.launch(streams, [&](cudaStream_t stream, bool isCaptured) {
    detail::submit(stream, std::make_shared<const Work>(self, std::move(operations), isCaptured));
  });
}

void Communicator::perform(Run& run, std::span<const RankOperation> operations) {
  if (isDestroyed_) run.fault("is in a graph whose communicator has been destroyed");
  // Only graphs without event nodes can get here together.
  while (isRunning_.exchange(true)) run.park(false);
  try {
    if (!isRevoked_ && !failure()) runBatch(run, *mesh_, inbox_, operations, isRevoked_);
  } catch (const std::exception& exception) {
    Failure failure = failureOf(exception);
    if (failure.status == ncclUnhandledCudaError)
      failure.text = fmt::format("the device of rank {} has faulted", mesh_->rank());
    noteFailure(failure);
  }
  mesh_->loans().recall();
  isRunning_ = false;
  if (const std::optional<Failure> failed = failure()) holdStream(run, *failed);
}

// The result is wrong, so nothing after it may run as if it were right. NCCL's kernel would hang
// until the program aborts. If the program is not about to, the device faults.
void Communicator::holdStream(Run& run, const Failure& failure) {
  const auto start = std::chrono::steady_clock::now();
  while (!isRevoked_ && !isEnding_) {
    const bool mayAbort = isWatched_ || isFailureSeen_;
    if (std::chrono::steady_clock::now() - start > (mayAbort ? kTimeToAbort : kTimeToAsk))
      fail(failure.status, "the program has not aborted its communicator. " + failure.text);
    run.park(false);
  }
}

// The end.

Failure Communicator::departure(const char* verb) const {
  return {ncclRemoteError, fmt::format("rank {} has {} its communicator", mesh_->rank(), verb)};
}

void Communicator::requireNotFinalized() const {
  if (isFinalized_ || isRevoked_)
    refuse(ncclInvalidArgument, "the communicator has been finalized or revoked already");
}

void Communicator::finalize() {
  requireReady();
  requireNotFinalized();
  isFinalized_ = true;
  if (!isBlocking) return;
  isEnding_ = true;
  order_.awaitEnd();
  requireNoFailure();
}

void Communicator::revoke() {
  isRevoked_ = true;
  const Failure reason = departure("revoked");
  mesh_->sendToAll(Topic::Absent, reason.status, reason.text);
}

void Communicator::destroy() {
  isEnding_ = true;
  order_.awaitEnd();
  isDestroyed_ = !isRevoked_;
  mesh_->leave(departure("destroyed"));
  order_.release();
  if (!isFailureSeen_ && !isRevoked_) requireNoFailure();
}

void Communicator::abort() {
  isRevoked_ = isStopped_ = true;
  while (setUps_ > 0) std::this_thread::sleep_for(1ms);
  mesh_->leave(departure("aborted"));
  order_.release();
}

}  // namespace hostwarp::libraries::nccl
