// The part of an interprocess event that all its processes see. Each record takes the next ticket
// when it is queued, and marks that as reached when its stream gets there.
#pragma once

#include <memory>

#include "core/memory/ipc_handle.h"
#include "scheduler/queue.h"

namespace hostwarp::core {

class FaultState;

class SharedEvent {
 public:
  struct alignas(8) Ticket {
    uint32_t number = 0;
    int32_t recorder = 0;  // The id of its IpcHandle::thisProcess().

    friend bool operator==(Ticket, Ticket) = default;
  };

  SharedEvent();
  explicit SharedEvent(const IpcHandle& handle);

  bool isImported() const { return isImported_; }
  IpcHandle handle() const;

  Ticket latest() const;
  bool isReached(Ticket ticket) const;

  // Takes the next ticket. The task marks it as reached.
  std::unique_ptr<scheduler::Task> record(Ticket& taken) const;
  // If the recording process exits first, the task ends with a device fault.
  std::unique_ptr<scheduler::Task> waitFor(Ticket ticket, FaultState& faults) const;

 private:
  struct Slot;
  class Mark;
  class Wait;

  Slot& slot() const;

  std::shared_ptr<const os::Segment> segment_;
  uint32_t index_ = 0;
  bool isImported_ = false;
};

}  // namespace hostwarp::core
