#include "core/streams/stream.h"

#include <algorithm>

#include "core/contexts/context.h"
#include "core/contexts/device_limits.h"
#include "core/memory/checking.h"
#include "core/modules/launch_attributes.h"
#include "core/settings.h"
#include "core/streams/brief_work.h"
#include "core/streams/capture.h"
#include "core/streams/guarded_work.h"
#include "core/streams/rehearsal.h"
#include "core/work/event.h"

namespace hostwarp::core {
namespace {

using scheduler::Point;

// A GPU's queues are shorter, so this limit cannot block a program that works there.
constexpr uint64_t kLongestBacklog = 8192;
// An upload from pageable memory into a busy stream is buffered up to this size, and waits beyond.
constexpr uint64_t kLargestStagedCopy = 16 << 20;
// On an H100, a kernel in another stream never overtakes transfers of up to these sizes.
constexpr uint64_t kLargestBriefWithHost = 192 << 10, kLargestBriefOnDevice = 4 << 20;
// How much of a long upload from pageable memory is still in flight when its call returns.
constexpr uint64_t kLargestUploadTail = 512 << 10;

Stream::Timing timingOf(const Extent& extent, bool involvesHost) {
  const uint64_t largest = involvesHost ? kLargestBriefWithHost : kLargestBriefOnDevice;
  return extent.bytes() <= largest ? Stream::Timing::Brief : Stream::Timing::Lengthy;
}

Stream::Timing timingOf(const Copy& copy) {
  return timingOf(copy.extent, copy.to.isOnHost() || copy.from.isOnHost());
}

int clampedPriority(int priority) {
  return std::clamp(priority, kGreatestPriority, kLeastPriority);
}

}  // namespace

Stream::Stream(std::shared_ptr<Context> context, StreamQueue::Kind kind, int priority)
    : context_(std::move(context)),
      attributes_{.priority = clampedPriority(priority)},
      queue_(std::make_shared<StreamQueue>(kind, attributes_.priority)) {
  context_->withdrawOnDestroy<Stream>();
}

const std::shared_ptr<Stream>& Stream::legacyOf(Context& context) {
  std::call_once(context.legacy.isMade, [&] {
    context.legacy.stream =
        std::make_shared<Stream>(context.shared_from_this(), StreamQueue::Kind::Legacy);
    context.callOnDestroy([](Context& ended) { ended.legacy.stream = nullptr; });
  });
  return context.legacy.stream;
}

Stream::~Stream() { captures().forget(*this); }

bool Stream::isCapturing() const { return Captures::any() && captures().includes(*this); }

void Stream::requireRunsWork() const {
  if (Captures::any()) captures().requireRunsWork(*this);
}

Point Stream::enqueue(std::unique_ptr<scheduler::Task> task, const Point& after,
                      const Milestones& milestones, Timing timing) {
  requireRunsWork();
  queue_->tasks.limitBacklog(kLongestBacklog);
  hurryBriefWorkOutside(*queue_);
  const auto start = timing == Timing::Prompt ? scheduler::Start::AtOnce : scheduler::Start::Late;
  Point end = context_->order().enqueue(queue_, std::move(task), after, milestones, start);
  if (timing == Timing::Brief) noteBriefWork(*queue_, end);
  return end;
}

Point Stream::submit(Operation operation, Timing timing) {
  if (Rehearsal::isOn()) [[unlikely]] {
    Rehearsal::dropWork(*this);
    return {};
  }
  if (isCapturing()) {
    captures().submit(*this, std::move(operation));
    return {};
  }
  const bool isGuarded = checkerGuardsMemoryOf(operation);
  Point end = enqueue(makeTask(std::move(operation), *context_), {}, {}, timing);
  if (isGuarded) letCheckerSee(end);
  return end;
}

void Stream::submitAndWait(Operation operation) {
  if (Rehearsal::isOn()) Rehearsal::refuseResult(*this);
  submit(std::move(operation)).wait();
  context_->order().history().noteHostHasWaitedFor(*queue_);
  context_->finishWait();
}

void Stream::record(Event& event) {
  require(&event.context().home() == &context_->home(), CUDA_ERROR_INVALID_HANDLE);
  if (isCapturing()) return captures().record(*this, event);
  Event::Record record{.milestone = newMilestone()};
  record.point = enqueue(event.prepare(record), {}, {.reached = record.milestone});
  event.set(std::move(record));
}

void Stream::waitFor(const Event& event) {
  const Event::Record record = event.latest();
  if (record.captured || isCapturing()) return captures().waitFor(*this, record);
  enqueue(nullptr, record.point, {.awaited = record.milestone});
}

Address Stream::allocate(Pool& pool, uint64_t size) {
  if (isCapturing()) return captures().allocate(*this, pool, size);
  captures().requireUnsafeCallAllowed();
  return pool.allocate(size, queue_->tasks);
}

void Stream::free(const std::shared_ptr<Allocation>& allocation) {
  if (isCapturing()) return captures().free(*this, allocation->range.begin);
  if (allocation->kind == MemoryKind::Graph)
    return keepUntil(enqueue(nullptr), graphMemory().free(allocation->range.begin));
  const Point after = enqueue(noteFreedInStream(allocation));
  if (allocation->pool) return allocation->pool->free(*allocation, after);
  require(allocations().remove(*allocation));
  keepUntil(after, allocation);
}

void Stream::copy(Copy copy, Call call) {
  if (Rehearsal::isOn())
    return copy.to.isOnHost() ? Rehearsal::refuseResult(*this) : Rehearsal::dropWork(*this);
  if (isCapturing() && call == Call::Asynchronous) return captures().submit(*this, std::move(copy));
  requireRunsWork();
  if (copy.to.isPageable() || (copy.to.isOnHost() && copy.from.isOnHost()))
    return submitAndWait(std::move(copy));
  if (copy.from.isPageable() && (call == Call::Asynchronous || !copy.to.isVisibleToHost()))
    return upload(std::move(copy), call);
  if (call == Call::Synchronous && (copy.to.isVisibleToHost() || copy.from.isVisibleToHost()))
    return submitAndWait(std::move(copy));
  const Timing timing = timingOf(copy);
  submit(std::move(copy), timing);
}

// The source must be read before the call returns, but the bytes need not have arrived. So the
// checker is told that the host has waited only if nothing can overtake the copy. Staging copies
// the bytes twice, so only the tail is staged where possible.
void Stream::upload(Copy copy, Call call) {
  const Timing timing = timingOf(copy);
  const Point earlier = enqueue(nullptr);
  if (call == Call::Synchronous) {
    earlier.wait();
    context_->order().history().noteHostHasWaitedFor(*queue_);
  } else if (copy.extent.bytes() <= kLargestStagedCopy) {
    if (timing == Timing::Lengthy) earlier.hurry();
    if (!earlier.reached() || settings().shuffleSeed) {
      copy.stageSource();
      submit(std::move(copy), timing);
      return;
    }
  }
  copy.outlastsCall = call == Call::Synchronous && timing == Timing::Lengthy;
  std::optional<Copy> tail;
  if (timing == Timing::Lengthy) tail = copy.splitOffTail(kLargestUploadTail);
  submit(std::move(copy)).wait();
  if (call == Call::Synchronous && !tail) context_->order().history().noteHostHasWaitedFor(*queue_);
  if (tail) {
    tail->stageSource();
    submit(*std::move(tail), timing);
  }
  context_->finishWait();
}

void Stream::fill(Fill fill, Call call) {
  if (call == Call::Synchronous) requireRunsWork();
  if (call == Call::Synchronous && fill.to.isVisibleToHost()) return submitAndWait(std::move(fill));
  const Timing timing = timingOf(fill.extent, fill.to.isOnHost());
  submit(std::move(fill), timing);
}

std::vector<Point> Stream::workToAwait() const {
  requireRunsWork();
  captures().requireUnsafeCallAllowed();
  return context_->order().workBefore(*queue_);
}

bool Stream::query() {
  const bool isIdle = std::ranges::all_of(workToAwait(), &Point::poll);
  if (isIdle) context_->order().history().noteHostHasWaitedFor(*queue_);
  context_->printf().flush();
  context_->requireUsable();
  return isIdle;
}

void Stream::synchronize() {
  for (const Point& point : workToAwait()) point.wait();
  context_->order().history().noteHostHasWaitedFor(*queue_);
  context_->finishWait();
}

Stream::Attributes Stream::attributes() const {
  const std::lock_guard lock(mutex_);
  return attributes_;
}

int Stream::priority() const { return attributes().priority; }

CUstreamAttrValue Stream::attribute(CUstreamAttrID which) const {
  const Attributes all = attributes();
  switch (which) {
    case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
      return {.accessPolicyWindow = all.accessPolicy};
    case CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY:
      return {.syncPolicy = all.syncPolicy};
    case CU_LAUNCH_ATTRIBUTE_PRIORITY:
      return {.priority = all.priority};
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
      return {.memSyncDomainMap = all.domainMap};
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
      return {.memSyncDomain = all.domain};
    default:
      fail(CUDA_ERROR_INVALID_VALUE);
  }
}

void Stream::setAttribute(CUstreamAttrID which, const CUstreamAttrValue& value) {
  requireValidAttribute(which, value);
  const std::lock_guard lock(mutex_);
  switch (which) {
    case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
      attributes_.accessPolicy = value.accessPolicyWindow;
      break;
    case CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY:
      attributes_.syncPolicy = value.syncPolicy;
      break;
    case CU_LAUNCH_ATTRIBUTE_PRIORITY:
      attributes_.priority = clampedPriority(value.priority);
      break;
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
      attributes_.domainMap = value.memSyncDomainMap;
      break;
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
      attributes_.domain = value.memSyncDomain;
      break;
    default:
      fail(CUDA_ERROR_INVALID_VALUE);
  }
}

void Stream::copyAttributesFrom(const Stream& other) {
  require(other.context_ == context_);
  const Attributes copied = other.attributes();
  const std::lock_guard lock(mutex_);
  attributes_ = copied;
}

}  // namespace hostwarp::core
