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
  context_->withdrawOnDestroy<Event>();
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

}  // namespace hostwarp::core
