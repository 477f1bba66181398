#include "os/stack.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "cpu/assembly.h"
#include "os/limits.h"
#include "os/sanitizer_fibres.h"

// Unlike swapcontext, this makes no system call.
extern "C" void callOnStack(void* argument, void (*body)(void*), void* top);
asm("call_on_stack callOnStack");

namespace hostwarp::os {
namespace {

struct StackBounds {
  const void* bottom = nullptr;
  size_t size = 0;

  bool hasRoomBelow(const void* frame, size_t bytes) const {
    const size_t room = reinterpret_cast<uintptr_t>(frame) - reinterpret_cast<uintptr_t>(bottom);
    return room >= bytes && room < size;
  }
};

// Empty if the system cannot say.
[[gnu::noinline]] StackBounds stackOfThisThread() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* bottom = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  return {bottom, size};
}

// Takes this thread's spare stack, or a new one, and leaves it as the spare afterwards. A larger
// one than usual is not kept.
class SpareStack {
 public:
  explicit SpareStack(size_t room)
      : bytes_(std::max(kOwnStackBytes, std::bit_ceil(room + kGuardBytes))) {
    if (isOrdinary()) {
      mapping_ = static_cast<char*>(pthread_getspecific(key()));
      pthread_setspecific(key(), nullptr);
      if (mapping_) return;
    }
    mapping_ = mapStack(bytes_);
  }
  SpareStack(const SpareStack&) = delete;
  ~SpareStack() {
    if (!isOrdinary()) {
      munmap(mapping_, bytes_);
      return;
    }
    if (void* other = pthread_getspecific(key())) unmap(other);
    pthread_setspecific(key(), mapping_);
  }

  StackBounds stack() const { return {mapping_ + kGuardBytes, bytes_ - kGuardBytes}; }
  void* top() const { return mapping_ + bytes_; }

 private:
  bool isOrdinary() const { return bytes_ == kOwnStackBytes; }
  static void unmap(void* mapping) { munmap(mapping, kOwnStackBytes); }

  // A key, unlike a thread_local, still works in the destructors that run as a thread ends.
  static pthread_key_t key() {
    static const pthread_key_t created = [] {
      pthread_key_t key;
      pthread_key_create(&key, unmap);
      return key;
    }();
    return created;
  }

  const size_t bytes_;
  char* mapping_ = nullptr;
};

// Every CUDA call reads these, and other kinds of thread-local access are a function call.
[[gnu::tls_model("initial-exec")]] constinit thread_local StackBounds currentStack;
[[gnu::tls_model("initial-exec")]] constinit thread_local bool knowsOwnStack = false;

[[gnu::noinline]] void callOnSpareStack(void (*body)(void*), void* argument, size_t room) {
  struct Call {
    void (*body)(void*);
    void* argument;
  } call{body, argument};
  const auto enter = [](void* erased) {
    const Call& call = *static_cast<Call*>(erased);
    StackBounds callers;
    finishStackSwitch(nullptr, &callers.bottom, &callers.size);
    call.body(call.argument);
    startStackSwitch(nullptr, callers.bottom, callers.size);
  };

  const SpareStack spare(room);
  const StackBounds callers = std::exchange(currentStack, spare.stack());
  void* sanitizerState = nullptr;
  startStackSwitch(&sanitizerState, currentStack.bottom, currentStack.size);
  callOnStack(&call, enter, spare.top());
  finishStackSwitch(sanitizerState, nullptr, nullptr);
  currentStack = callers;
}

}  // namespace

char* mapStack(size_t bytes) {
  void* mapped = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapped == MAP_FAILED) throw failure("cannot make a stack");
  mprotect(mapped, kGuardBytes, PROT_NONE);
  madvise(mapped, bytes, MADV_NOHUGEPAGE);
  return static_cast<char*>(mapped);
}

void withStackRoom(void (*body)(void*), void* argument, size_t extraBytes) {
  const size_t room = kStackRoom + extraBytes;
  if (!std::exchange(knowsOwnStack, true)) currentStack = stackOfThisThread();
  if (currentStack.hasRoomBelow(__builtin_frame_address(0), room)) return body(argument);
  callOnSpareStack(body, argument, room);
}

}  // namespace hostwarp::os
