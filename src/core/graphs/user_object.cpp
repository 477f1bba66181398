#include "core/graphs/user_object.h"

#include <utility>

#include "core/shared_scheduler.h"

namespace hostwarp::core {
namespace {

class Destruction final : public scheduler::Task {
 public:
  Destruction(CUhostFn destructor, void* data) : destructor_(destructor), data_(data) {}

  scheduler::Step next() noexcept override {
    if (!std::exchange(hasThread_, true)) return scheduler::OnHostThread{};
    destructor_(data_);
    return scheduler::Done{};
  }

 private:
  const CUhostFn destructor_;
  void* const data_;
  bool hasThread_ = false;
};

}  // namespace

CUuserObject UserObject::create(CUhostFn destructor, void* data, uint64_t references) {
  const auto object = std::make_shared<UserObject>();
  object->references_ = references;
  object->programsHold_ = Hold(object.get(), [=](const UserObject* ended) {
    withdraw(ended->handle());
    scheduler::Queue(sharedScheduler()).submit(std::make_unique<Destruction>(destructor, data));
  });
  object->anyHold_ = object->programsHold_;
  return publish(object);
}

void UserObject::retain(uint64_t count) {
  const Hold held = hold();
  const std::lock_guard lock(mutex_);
  programsHold_ = held;
  references_ += count;
}

void UserObject::release(uint64_t count) {
  Hold last;
  const std::lock_guard lock(mutex_);
  require(count <= references_);
  references_ -= count;
  if (references_ == 0) last.swap(programsHold_);
}

UserObject::Hold UserObject::hold() const {
  Hold held = anyHold_.lock();
  require(held != nullptr);
  return held;
}

void UserReferences::retain(const UserObject& object, uint64_t count) {
  entries_.try_emplace(object.handle(), Entry{object.hold()}).first->second.count += count;
}

void UserReferences::release(const UserObject& object, uint64_t count) {
  const auto entry = entries_.find(object.handle());
  if (entry == entries_.end()) return;
  entry->second.count -= std::min(count, entry->second.count);
  if (entry->second.count == 0) entries_.erase(entry);
}

}  // namespace hostwarp::core
