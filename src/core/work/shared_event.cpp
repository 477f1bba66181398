#include "core/work/shared_event.h"

#include <array>
#include <atomic>
#include <mutex>

#include "core/contexts/fault_state.h"
#include "core/contexts/stream_history.h"
#include "core/immortal.h"
#include "core/work/polling_task.h"

namespace hostwarp::core {
namespace {

// The system limits the number of segments, so events share them.
constexpr uint32_t kSlotsInSegment = 1024;

// Tickets wrap round.
bool isAtLeast(uint32_t ticket, uint32_t other) {
  return static_cast<int32_t>(ticket - other) >= 0;
}

}  // namespace

struct SharedEvent::Slot {
  // Records in different streams end in any order, so neighbouring tickets have different marks.
  std::atomic<uint32_t>& markOf(Ticket ticket) { return marks[ticket.number % marks.size()]; }

  std::atomic<Ticket> latest;
  std::array<std::atomic<uint32_t>, 128> marks;
};

class SharedEvent::Mark final : public scheduler::Task {
 public:
  Mark(SharedEvent event, Ticket ticket) : event_(std::move(event)), ticket_(ticket) {}
  ~Mark() override { mark(); }  // A graph that faults drops its tasks.

  scheduler::Step next() noexcept override {
    // The peer process may pass this on to our host in ways that the checker cannot see.
    noteHostFunctionRuns();
    mark();
    return scheduler::Done{};
  }

 private:
  void mark() const {
    std::atomic<uint32_t>& mark = event_.slot().markOf(ticket_);
    for (uint32_t old = mark; !isAtLeast(old, ticket_.number);)
      if (mark.compare_exchange_weak(old, ticket_.number)) return;
  }

  const SharedEvent event_;
  const Ticket ticket_;
};

class SharedEvent::Wait final : public PollingTask {
 public:
  Wait(SharedEvent event, Ticket ticket, FaultState& faults)
      : event_(std::move(event)), ticket_(ticket), faults_(faults) {}

 private:
  bool proceed() override {
    const bool recorderRuns = os::Segment::exists(ticket_.recorder);
    if (event_.isReached(ticket_) || !faults_.status().ok()) return true;
    if (recorderRuns) return false;
    report("the process that recorded an interprocess event has ended before its stream got there");
    faults_.raise(CUDA_ERROR_UNKNOWN);
    return true;
  }

  const SharedEvent event_;
  const Ticket ticket_;
  FaultState& faults_;
};

// No slot is used twice, since a peer may still look at it.
SharedEvent::SharedEvent() {
  struct Newest {
    std::mutex mutex;
    std::shared_ptr<const os::Segment> segment;
    uint32_t used = kSlotsInSegment;
  };
  auto& newest = immortal<Newest>();
  const std::lock_guard lock(newest.mutex);
  if (newest.used == kSlotsInSegment) {
    newest.segment = os::Segment::create(roundUp(kSlotsInSegment * sizeof(Slot), kPageBytes));
    newest.used = 0;
  }
  segment_ = newest.segment;
  index_ = newest.used++;
}

SharedEvent::SharedEvent(const IpcHandle& handle) : index_(handle.slot), isImported_(true) {
  require(handle.kind == IpcHandle::Kind::Event, CUDA_ERROR_MAP_FAILED);
  require(!handle.isOwn(), CUDA_ERROR_INVALID_CONTEXT);
  segment_ = os::Segment::open(handle.segment);
  if (!segment_) {
    fail(CUDA_ERROR_MAP_FAILED,
         "cannot open an exported event: its process has ended, or is another user's, or is on "
         "another machine or in a container with an IPC namespace of its own");
  }
  require(index_ < segment_->size() / sizeof(Slot));
}

SharedEvent::Slot& SharedEvent::slot() const {
  static_assert(std::atomic<Ticket>::is_always_lock_free);
  return static_cast<Slot*>(segment_->start())[index_];
}

IpcHandle SharedEvent::handle() const {
  return {.kind = IpcHandle::Kind::Event, .segment = segment_->name(), .slot = index_};
}

SharedEvent::Ticket SharedEvent::latest() const { return slot().latest; }

bool SharedEvent::isReached(Ticket ticket) const {
  return isAtLeast(slot().markOf(ticket), ticket.number);
}

std::unique_ptr<scheduler::Task> SharedEvent::record(Ticket& taken) const {
  Ticket old = latest();
  do {
    taken = {old.number + 1, static_cast<int32_t>(IpcHandle::thisProcess().id)};
  } while (!slot().latest.compare_exchange_weak(old, taken));
  return std::make_unique<Mark>(*this, taken);
}

std::unique_ptr<scheduler::Task> SharedEvent::waitFor(Ticket ticket, FaultState& faults) const {
  return std::make_unique<Wait>(*this, ticket, faults);
}

}  // namespace hostwarp::core
