#include "core/streams/event.h"

#include "core/context.h"
#include "core/graphs/capture.h"

namespace hostwarp::core {
namespace {

class ReadClock final : public scheduler::Task {
 public:
  explicit ReadClock(std::shared_ptr<Event::Time> time) : time_(std::move(time)) {}

  scheduler::Step next() noexcept override {
    *time_ = Event::Time::clock::now();
    return scheduler::Done{};
  }

 private:
  const std::shared_ptr<Event::Time> time_;
};

}  // namespace

Event::Event(std::shared_ptr<Context> context, unsigned flags)
    : context_(std::move(context)), isTimed_(!(flags & CU_EVENT_DISABLE_TIMING)) {
  require(!(flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS)));
  require(!(isTimed_ && (flags & CU_EVENT_INTERPROCESS)));
}

std::unique_ptr<scheduler::Task> Event::prepare(Record& record) const {
  if (!isTimed_) return nullptr;
  record.time = std::make_shared<Time>();
  return std::make_unique<ReadClock>(record.time);
}

void Event::set(Record record) {
  const std::lock_guard lock(mutex_);
  std::swap(latest_, record);
}

Event::Record Event::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

scheduler::Point Event::point() const {
  Record record = latest();
  if (record.captured) captures().refuse(*record.captured, /*spoils=*/true);
  captures().requireUnsafeCallAllowed();
  return std::move(record.point);
}

bool Event::query() const {
  const Milestone milestone = latest().milestone;
  const bool reached = point().poll();
  if (reached) noteHostHasReached(milestone);
  context_->printf().flush();
  context_->requireUsable();
  return reached;
}

void Event::synchronize() const {
  const Milestone milestone = latest().milestone;
  point().wait();
  noteHostHasReached(milestone);
  context_->finishWait();
}

Status Event::millisecondsSince(const Event& start, float& milliseconds) const {
  const Record from = start.latest(), to = latest();
  for (const Record* record : {&from, &to})
    if (record->captured) captures().refuse(*record->captured, /*spoils=*/false);
  require(from.time && to.time && start.context_ == context_, CUDA_ERROR_INVALID_HANDLE);
  const bool reached = from.point.poll() && to.point.poll();
  context_->requireUsable();
  if (!reached) return CUDA_ERROR_NOT_READY;
  milliseconds = std::chrono::duration<float, std::milli>(*to.time - *from.time).count();
  return CUDA_SUCCESS;
}

}  // namespace hostwarp::core
