// What src/python/hostwarp/runtime.py calls, to compute a framework's operators on the host, in
// device memory and in stream order.
#include <fmt/core.h>

#include <chrono>
#include <cstring>
#include <optional>
#include <set>
#include <thread>

#include "api/current.h"
#include "api/entry.h"
#include "api/launch.h"
#include "api/operators/interpreter.h"
#include "check/call_stack.h"
#include "core/contexts/context.h"
#include "core/contexts/ipc_memory.h"
#include "core/memory/checking.h"
#include "core/memory/device_view.h"
#include "core/streams/rehearsal.h"
#include "core/streams/stream.h"
#include "core/work/event.h"

namespace hostwarp::api {
namespace {

using namespace std::chrono_literals;
using scheduler::Point;

// runtime.py has the same values. A positive answer is a CUDA error.
enum TurnAnswer { kNow = 0, kNowIfDeclared = -1, kLater = -2 };

constinit thread_local int errorBeforeRehearsal = 0;

template <class Body>
int asRuntimeCall(Body body) {
  static constinit Export unnamed{.api = Api::Runtime13};
  setCaller(unnamed);
  return perform(
             When::Initialized, [](void* erased) { (*static_cast<Body*>(erased))(); }, &body)
      .code();
}

// The default stream is that of the operator's device, which need not be the current one.
std::shared_ptr<core::Stream> streamOn(int device, CUstream handle) {
  if (handle) return stream(handle);
  const std::shared_ptr<core::Context> owner =
      core::Device::get(device).primary().retainForRuntime();
  owner->requireUsable();
  return core::Stream::legacyOf(*owner);
}

// Interns the name, since findings and graphs keep a pointer to it.
const char* lasting(const char* name) {
  struct Names {
    std::mutex mutex;
    std::set<std::string, std::less<>> all;
  };
  auto& [mutex, all] = core::immortal<Names>();
  const std::lock_guard lock(mutex);
  return all.emplace(name).first->c_str();
}

// The end of the latest computation that was queued in a stream instead of run by its caller.
struct Backlog {
  std::mutex mutex;
  Point end;
};

bool hasBacklog() {
  auto& [mutex, end] = core::immortal<Backlog>();
  const std::lock_guard lock(mutex);
  return !end.reached();
}

// The wait is bounded, since earlier work may be waiting for something that this thread has yet to
// do.
bool isReachedSoon(const Point& point) {
  constexpr std::chrono::microseconds kLongestSpin = 100us, kLongestWait = 1s;
  if (point.reached()) return true;
  if (hasBacklog()) return false;
  const auto start = std::chrono::steady_clock::now();
  point.hurry();
  while (!point.poll()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > kLongestWait) return false;
    waited < kLongestSpin ? std::this_thread::yield() : std::this_thread::sleep_for(waited / 16);
  }
  return true;
}

TurnAnswer turnIn(core::Stream& ordered, bool mayBeLater) {
  if (mayBeLater && (ordered.isCapturing() || core::settings().shuffleSeed)) return kLater;
  // The checker is not told of this wait, since the program has not asked for it.
  const Point earlier = ordered.enqueue(nullptr);
  if (mayBeLater && !isReachedSoon(earlier)) return kLater;
  earlier.wait();
  ordered.context().requireUsable();
  return core::checker() ? kNowIfDeclared : kNow;
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void hostwarp_attach_interpreter(const Interpreter* interpreter) { attach(*interpreter); }
void hostwarp_detach_interpreter() {
  if (!isForkedChild()) detachInterpreter();
}
Computation hostwarp_forgotten_computation() { return takeForgottenComputation(); }

void hostwarp_begin_rehearsal() {
  errorBeforeRehearsal = lastError().code();
  core::Rehearsal::begin();
}

int hostwarp_end_rehearsal() {
  const core::Rehearsal::Outcome outcome = core::Rehearsal::end();
  if (outcome == core::Rehearsal::Outcome::CutShort)
    lastError() = static_cast<CUresult>(errorBeforeRehearsal);
  return static_cast<int>(outcome);
}

// The host address of the device memory, or 0 if the device may not use it.
uint64_t hostwarp_locate(int device, uint64_t address, uint64_t bytes) {
  const core::Reach reach = core::reachOf(device, {address, bytes}, core::AccessRights::Read);
  return reach.firstIllegal ? 0 : address + reach.hostOffset;
}

// Says whether the caller may compute the stream's next operator itself.
int hostwarp_await_turn(int device, CUstream handle, bool mayBeLater) {
  TurnAnswer turn = kNow;
  const int error = asRuntimeCall(
      [&] { turn = turnIn(*streamOn(device, handle), mayBeLater && isInterpreterAttached()); });
  return error != 0 ? error : turn;
}

// Queues the computation. If that is 0, it only declares the operands, and waits. The last three
// are for the checker, and `file` may be null.
int hostwarp_submit_operator(int device, CUstream handle, const char* name, const int64_t* operands,
                             size_t words, Computation computation, const char* function,
                             const char* file, int line) {
  std::optional<check::CallStack::InScript> caller;
  if (file) caller.emplace(function, file, line);
  return asRuntimeCall([&] {
    auto work = operatorWork(Operands({operands, words}), computation);
    const std::shared_ptr<core::Stream> ordered = streamOn(device, handle);
    const Point end = ordered->submit(core::LibraryCall(lasting(name), std::move(work), device));
    if (computation == 0) {
      end.wait();
      return ordered->context().requireUsable();
    }
    waitIfLaunchesBlock(end, ordered->context());
    auto& backlog = core::immortal<Backlog>();
    const std::lock_guard lock(backlog.mutex);
    if (!end.reached()) backlog.end = end;
  });
}

// Faults the device, as a failed assertion in a kernel does. With CUDA_LAUNCH_BLOCKING, returns the
// error for the queuing call to report.
int hostwarp_fail_operator(int device, const char* name, const char* cause) {
  if (core::Device::get(device).faults().raise(CUDA_ERROR_ASSERT))
    core::report(fmt::format("{} failed: {}", name, cause));
  return core::settings().blockingLaunches ? CUDA_ERROR_ASSERT : CUDA_SUCCESS;
}

// As cudaIpcGetMemHandle, but under the checker also for a pool's memory.
int hostwarp_export_memory(uint64_t address, core::IpcHandle* handle, uint64_t* offset) {
  return asRuntimeCall([&] {
    const std::shared_ptr<core::Allocation> allocation = core::allocations().find(address);
    require(allocation != nullptr);
    *handle =
        allocation->pool ? core::exportAsPlainMemory(*allocation) : core::exportMemory(*allocation);
    *offset = address - allocation->range.begin;
  });
}

// How often an interprocess event has been recorded, by all processes.
uint32_t hostwarp_times_recorded(CUevent handle) {
  const std::shared_ptr<core::Event> found = core::Event::find(handle);
  return found ? found->timesRecorded() : 0;
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace hostwarp::api
