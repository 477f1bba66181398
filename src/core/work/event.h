// An event stands for the point in a stream at which it was last recorded.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>

#include "core/contexts/stream_history.h"
#include "core/handles.h"
#include "core/work/shared_event.h"
#include "scheduler/queue.h"

namespace hostwarp::core {

class Context;
struct CapturedPoint;

class Event : public Published<Event, CUevent> {
 public:
  using Time = std::chrono::steady_clock::time_point;

  struct Record {
    scheduler::Point point;
    std::shared_ptr<Time> time;  // Set when the point is reached. Null if the event is not timed.
    std::shared_ptr<const CapturedPoint> captured;  // Set, alone, if it was recorded in a capture.
    Milestone milestone;
    SharedEvent::Ticket ticket;
  };

  Event(std::shared_ptr<Context> context, unsigned flags);
  // Opens an event that another process has exported.
  Event(std::shared_ptr<Context> context, const IpcHandle& handle);

  Context& context() const { return *context_; }
  bool isTimed() const { return isTimed_; }
  IpcHandle ipcHandle() const;
  uint32_t timesRecorded() const { return shared_ ? shared_->latest().number : 0; }

  // Starts a record. The task, if there is one, must run just before the record's point.
  std::unique_ptr<scheduler::Task> prepare(Record& record) const;
  void set(Record record);
  // The latest record, by any process.
  Record latest() const;

 private:
  const std::shared_ptr<Context> context_;
  const bool isTimed_;
  std::optional<SharedEvent> shared_;
  mutable std::mutex mutex_;
  mutable Record latest_;
};

}  // namespace hostwarp::core
