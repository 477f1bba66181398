#include "core/work/event.h"

#include "core/contexts/context.h"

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
  if (flags & CU_EVENT_INTERPROCESS) shared_.emplace();
  context_->withdrawOnDestroy<Event>();
}

Event::Event(std::shared_ptr<Context> context, const IpcHandle& handle)
    : context_(std::move(context)), isTimed_(false), shared_(handle) {
  context_->withdrawOnDestroy<Event>();
}

IpcHandle Event::ipcHandle() const {
  if (!shared_ || shared_->isImported()) fail(CUDA_ERROR_INVALID_HANDLE);
  return shared_->handle();
}

std::unique_ptr<scheduler::Task> Event::prepare(Record& record) const {
  if (shared_) return shared_->record(record.ticket);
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
  if (!shared_ || latest_.captured) return latest_;
  const SharedEvent::Ticket ticket = shared_->latest();
  const bool isNew = ticket != latest_.ticket;
  if (isNew) latest_ = {.milestone = milestoneOfOtherProcess(), .ticket = ticket};
  if (shared_->isReached(ticket)) {
    latest_.point = {};  // The host may have learnt of it before our polling task has.
  } else if (isNew) {
    latest_.point = scheduler::Queue(sharedScheduler())
                        .submit(shared_->waitFor(ticket, context_->device().faults()));
  }
  return latest_;
}

}  // namespace hostwarp::core
