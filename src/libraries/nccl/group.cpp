#include "libraries/nccl/group.h"

#include <algorithm>
#include <future>

#include "libraries/entry.h"
#include "os/thread.h"

namespace hostwarp::libraries::nccl {
namespace {

void requirePairsWithItself(std::span<const RankOperation> operations, int rank) {
  const auto count = [&](OperationKind kind) {
    return std::ranges::count_if(operations, [&](const RankOperation& operation) {
      return operation.signature.kind == kind && operation.signature.root == rank;
    });
  };
  if (count(OperationKind::Send) != count(OperationKind::Receive)) {
    refuse(ncclInvalidUsage,
           "rank {} sends to itself {} times in this group, but receives from itself {} times",
           rank, count(OperationKind::Send), count(OperationKind::Receive));
  }
}

using Outcome = std::optional<Failure>;

void conclude(const SetUp& setUp, const Outcome& failure) {
  if (setUp.child) setUp.child->endSetUp(failure);
  // A parent that blocks learns of the failure from the call, and stays usable.
  if (setUp.parent) setUp.parent->endSetUp(setUp.parent->isBlocking ? Outcome() : failure);
}

std::future<Outcome> startThread(const SetUp& setUp, bool isAwaited) {
  const auto outcome = std::make_shared<std::promise<Outcome>>();
  std::future<Outcome> future = outcome->get_future();
  const auto finish = [=](const Outcome& failure) {
    const bool isAborted = (setUp.child ? setUp.child : setUp.parent)->isStopped();
    if (failure && !isAwaited && !isAborted) report(*failure);
    conclude(setUp, failure);
    outcome->set_value(failure);
  };
  const auto body = [=] {
    try {
      setUp.join();
      finish({});
    } catch (const std::exception& exception) {
      finish(failureOf(exception));
    }
  };
  if (!os::startQuietThread(body)) finish(Failure{ncclSystemError, "cannot start a thread"});
  return future;
}

void withdraw(const SetUp& setUp) {
  if (!setUp.child) return;
  setUp.child->abort();
  Communicators::destroy(std::exchange(*setUp.result, nullptr));
}

}  // namespace

Group& Group::ofThread() {
  thread_local Group group;
  return group;
}

void Group::start() { ++ofThread().depth_; }

ncclResult_t Group::around(const std::function<void(Group&)>& call) {
  start();
  try {
    call(ofThread());
  } catch (const std::exception& exception) {
    Group& group = ofThread();
    group.error_ = failureOf(exception).status;
    if (--group.depth_ == 0) std::exchange(group, {}).cancelSetUps();
    throw;
  }
  return end();
}

ncclResult_t Group::end(bool launches) {
  if (ofThread().depth_ == 0) refuse(ncclInvalidUsage, "no group has been started");
  if (--ofThread().depth_ > 0) return ncclSuccess;
  Group group = std::exchange(ofThread(), {});
  if (group.error_ != ncclSuccess) {
    group.cancelSetUps();
    fail(group.error_);
  }
  group.runSetUps();
  if (!launches) group.batches_.clear();
  for (const Batch& batch : group.batches_)
    requirePairsWithItself(batch.operations, batch.communicator->mesh().rank());
  group.reportUngroupedRanks();
  for (Batch& batch : group.batches_)
    Communicator::launch(batch.communicator, std::move(batch.operations), batch.streams);
  for (const std::function<void()>& ending : group.endings_) ending();
  return group.isBlocking_.value_or(true) ? ncclSuccess : ncclInProgress;
}

void Group::involve(const Communicator& communicator) {
  if (isBlocking_.value_or(communicator.isBlocking) != communicator.isBlocking)
    refuse(ncclInvalidArgument, "a group cannot mix blocking and non-blocking communicators");
  isBlocking_ = communicator.isBlocking;
}

void Group::add(const std::shared_ptr<Communicator>& communicator, cudaStream_t stream,
                const RankOperation& operation) {
  if (communicator->mesh().ranks() > 1) involve(*communicator);
  auto batch = std::ranges::find(batches_, communicator, &Batch::communicator);
  if (batch == batches_.end()) batch = batches_.insert(batch, {communicator, {}, {}});
  batch->operations.push_back(operation);
  if (std::ranges::count(batch->streams, stream) == 0) batch->streams.push_back(stream);
}

void Group::add(SetUp setUp) {
  if (setUp.child) setUp.child->beginSetUp();
  const SetUp& added = setUps_.emplace_back(std::move(setUp));
  involve(added.parent ? *added.parent : *added.child);
}

// NCCL's first call on a communicator blocks until its partners make theirs. Ours does not, which
// is also why this is no error: a pool may have given one thread two ranks only because of that.
void Group::reportUngroupedRanks() const {
  thread_local std::set<Secret> begun;
  std::set<Secret> begunNow;
  for (const Batch& batch : batches_) {
    Communicator& communicator = *batch.communicator;
    if (std::exchange(communicator.hasLaunched, true) || !communicator.isBlocking) continue;
    const Secret& identity = communicator.mesh().identity();
    begunNow.insert(identity);
    if (!begun.contains(identity) || !batch.operations[0].signature.isCollective()) continue;
    runtime().reportOnce(
        "NCCL: one thread calls for several ranks, which hangs on GPUs unless all those calls are "
        "between one ncclGroupStart and its ncclGroupEnd");
  }
  begun.merge(begunNow);
}

void Group::runSetUps() {
  const bool isAwaited = isBlocking_.value_or(true);
  std::vector<std::future<Outcome>> outcomes;
  for (const SetUp& setUp : setUps_) {
    if (setUp.parent) setUp.parent->beginSetUp();
    outcomes.push_back(startThread(setUp, isAwaited));
  }
  if (!isAwaited) return;
  Outcome first;
  for (size_t i = 0; i < setUps_.size(); ++i) {
    const Outcome failure = outcomes[i].get();
    if (failure) withdraw(setUps_[i]);
    if (!first) first = failure;
  }
  if (first) raise(*first);
}

void Group::cancelSetUps() {
  for (const SetUp& setUp : setUps_) {
    if (setUp.child) setUp.child->endSetUp(Failure{ncclInvalidUsage, "its group has failed"});
    withdraw(setUp);
  }
}

HOSTWARP_FUNCTION(ncclGroupStart) { Group::start(); }
HOSTWARP_FUNCTION_RETURNING(ncclResult_t, ncclGroupEnd) { return Group::end(); }

// It does end the group, which would otherwise swallow all later calls.
HOSTWARP_FUNCTION_RETURNING(ncclResult_t, ncclGroupSimulateEnd, ncclSimInfo_t*) {
  Group::end(/*launches=*/false);
  refuse(ncclInvalidUsage, "Hostwarp cannot estimate the time that a GPU's network would take");
}

}  // namespace hostwarp::libraries::nccl
