#include "api/current.h"

#include <pthread.h>

#include "api/per_thread.h"
#include "cache/kernels.h"
#include "core/contexts/context.h"
#include "core/memory/checking.h"
#include "core/streams/stream.h"
#include "core/work/event.h"

namespace hostwarp::api {
namespace {

using core::Context;
using core::fail;
using core::require;
using core::Stream;

enum class Phase { Fresh, Initialized, Forked };
constinit std::atomic<Phase> phase = Phase::Fresh;

struct Bindings {
  ContextStack contexts;
  std::vector<std::shared_ptr<Stream>> ownStreams;  // One for each context.
};

struct ThreadState {
  const Export* caller = nullptr;
  core::Status lastError;
  int defaultDevice = 0;
};
[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadState thread;

std::shared_ptr<Stream> ownStreamIn(Context& context) {
  std::vector<std::shared_ptr<Stream>>& streams = perThread<Bindings>().ownStreams;
  for (const std::shared_ptr<Stream>& stream : streams)
    if (&stream->context() == &context) return stream;
  std::erase_if(streams, [](const auto& stream) { return stream->context().isDestroyed(); });
  return streams.emplace_back(
      std::make_shared<Stream>(context.shared_from_this(), core::StreamQueue::Kind::Blocking));
}

void requireNotForked() {
  if (!isForkedChild()) return;
  // No lock is safe to take here: another thread may have held it at the fork.
  static constinit std::atomic_flag reported;
  if (!reported.test_and_set())
    core::report(
        "CUDA cannot be used in a child forked after CUDA started; fork earlier, or spawn");
  fail(CUDA_ERROR_NOT_INITIALIZED);
}

}  // namespace

const Export& caller() { return *thread.caller; }
void setCaller(const Export& called) { thread.caller = &called; }
core::Status& lastError() { return thread.lastError; }

void initialize() {
  requireNotForked();
  require(core::settings().devices > 0, CUDA_ERROR_NO_DEVICE);
  core::checker();  // Fails if its options are bad.
  if (Phase fresh = Phase::Fresh; !phase.compare_exchange_strong(fresh, Phase::Initialized)) return;
  pthread_atfork(nullptr, nullptr, [] { phase = Phase::Forked; });
  cache::expectKernels();
}

bool isInitialized() { return phase == Phase::Initialized; }
bool isForkedChild() { return phase == Phase::Forked; }

void requireInitialized() {
  if (phase != Phase::Initialized) [[unlikely]] {
    requireNotForked();
    require(isRuntimeCall(), CUDA_ERROR_NOT_INITIALIZED);
    initialize();
  }
  require(!core::isInsideHostCall(), CUDA_ERROR_NOT_PERMITTED);
}

ContextStack& contextStack() { return perThread<Bindings>().contexts; }

void makeCurrent(std::shared_ptr<Context> context) {
  ContextStack& stack = contextStack();
  if (stack.empty()) stack.emplace_back();
  stack.back() = std::move(context);
}

Context& contextEvenIfFaulted() {
  ContextStack& stack = contextStack();
  if (stack.empty()) {
    require(isRuntimeCall(), CUDA_ERROR_INVALID_CONTEXT);
    makeCurrent(currentDevice().primary().retainForRuntime());
  }
  std::shared_ptr<Context>& current = stack.back();
  if (current->isPrimary()) {
    // After a reset, the handle refers to the device's next primary context.
    core::PrimaryContext& primary = current->device().primary();
    if (isRuntimeCall() && (current->isDestroyed() || !primary.isHeldByRuntime())) {
      current = primary.retainForRuntime();
    } else if (current->isDestroyed()) {
      if (std::shared_ptr<Context> next = primary.active()) current = std::move(next);
    }
  }
  require(!current->isDestroyed(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  return *current;
}

Context& context() {
  Context& current = contextEvenIfFaulted();
  current.requireUsable();
  return current;
}

std::shared_ptr<Context> contextOrCurrent(CUcontext handle) {
  return handle ? Context::get(handle, CUDA_ERROR_INVALID_CONTEXT)
                : contextEvenIfFaulted().shared_from_this();
}

core::Device& currentDevice() {
  const ContextStack& stack = contextStack();
  return stack.empty() ? core::Device::get(thread.defaultDevice) : stack.back()->device();
}

void setDefaultDevice(int ordinal) { thread.defaultDevice = ordinal; }

std::shared_ptr<Stream> stream(CUstream handle) {
  if (!handle) handle = caller().perThreadStream ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
  if (handle == CU_STREAM_LEGACY) return Stream::legacyOf(context());
  if (handle == CU_STREAM_PER_THREAD) return ownStreamIn(context());
  std::shared_ptr<Stream> found = Stream::get(handle);
  found->context().requireUsable();
  return found;
}

std::shared_ptr<core::Event> event(CUevent handle) {
  std::shared_ptr<core::Event> found = core::Event::get(handle);
  found->context().requireUsable();
  return found;
}

}  // namespace hostwarp::api
