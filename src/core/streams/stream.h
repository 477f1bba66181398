// A stream runs operations in order, while the program goes on.
#pragma once

#include <memory>
#include <mutex>

#include "core/contexts/stream_order.h"
#include "core/handles.h"
#include "core/work/operation.h"

namespace hostwarp::core {

class Context;
class Event;
class Pool;

class Stream : public Published<Stream, CUstream> {
 public:
  // Synchronous calls, such as cudaMemcpy, wait more often than asynchronous ones.
  enum class Call { Synchronous, Asynchronous };
  // When work starts if nobody waits for it. Transfers are delayed, so that a missing wait shows.
  enum class Timing {
    Prompt,
    Brief,    // After a short delay, or before any later work in another stream.
    Lengthy,  // After a short delay.
  };

  Stream(std::shared_ptr<Context> context, StreamQueue::Kind kind, int priority = 0);
  ~Stream();
  static const std::shared_ptr<Stream>& legacyOf(Context& context);

  Context& context() const { return *context_; }
  uint64_t id() const { return id_; }
  StreamQueue::Kind kind() const { return queue_->kind; }
  int priority() const;

  // While capturing, the calls below add nodes to a graph instead.
  bool isCapturing() const;
  // Fails, and spoils the capture, if work here would have to be part of one.
  void requireRunsWork() const;

  // These return before the work has run.
  scheduler::Point submit(Operation operation, Timing timing = Timing::Prompt);
  void record(Event& event);
  void waitFor(const Event& event);
  Address allocate(Pool& pool, uint64_t size);
  void free(const std::shared_ptr<Allocation>& allocation);

  void submitAndWait(Operation operation);

  // These wait where the GPU's runtime does, which depends on the kinds of memory.
  void copy(Copy copy, Call call);
  void fill(Fill fill, Call call);

  // The level below submit(): queues a wait for `after`, and then the task, if there is one.
  scheduler::Point enqueue(std::unique_ptr<scheduler::Task> task,
                           const scheduler::Point& after = {}, const Milestones& milestones = {},
                           Timing timing = Timing::Prompt);

  bool query();
  void synchronize();

  CUstreamAttrValue attribute(CUstreamAttrID which) const;
  void setAttribute(CUstreamAttrID which, const CUstreamAttrValue& value);
  void copyAttributesFrom(const Stream& other);

 private:
  // These are only hints, kept so that they can be read back.
  struct Attributes {
    CUaccessPolicyWindow accessPolicy{};
    CUsynchronizationPolicy syncPolicy = CU_SYNC_POLICY_AUTO;
    int priority = 0;
    CUlaunchMemSyncDomainMap domainMap{.default_ = 0, .remote = 1};
    CUlaunchMemSyncDomain domain = CU_LAUNCH_MEM_SYNC_DOMAIN_DEFAULT;
  };

  Attributes attributes() const;
  std::vector<scheduler::Point> workToAwait() const;
  void upload(Copy copy, Call call);

  const std::shared_ptr<Context> context_;
  const uint64_t id_ = newId();
  mutable std::mutex mutex_;
  Attributes attributes_;
  const std::shared_ptr<StreamQueue> queue_;
};

}  // namespace hostwarp::core
