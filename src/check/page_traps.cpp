#include "check/page_traps.h"

#include <ucontext.h>

#include <atomic>
#include <csignal>
#include <mutex>

#include "engine/fault_guard.h"
#include "os/stack.h"

namespace hostwarp::check {
namespace {

constexpr greg_t kTrapFlag = 1 << 8;
constexpr greg_t kFaultOfWrite = 1 << 1, kFaultOfFetch = 1 << 4;

constinit std::atomic<PageTraps*> listener = nullptr;
constinit std::atomic<int> stepsUnderWay = 0;
struct sigaction displaced;

greg_t* registersOf(void* context) { return static_cast<ucontext_t*>(context)->uc_mcontext.gregs; }

// A signal's own stack may be tiny, and the interrupted code may be about to read errno.
template <class Body>
void runInHandler(Body body) {
  const int error = errno;
  os::withStackRoom(body);
  errno = error;
}

void onTrap(int signal, siginfo_t* info, void* context) {
  if (info->si_code != TRAP_TRACE || stepsUnderWay == 0) {
    sigaction(signal, &displaced, nullptr);
    raise(signal);
    return;
  }
  registersOf(context)[REG_EFL] &= ~kTrapFlag;
  --stepsUnderWay;
  runInHandler([] { listener.load()->onStepped(); });
}

void step(void* context) {
  greg_t& flags = registersOf(context)[REG_EFL];
  if (sigismember(&static_cast<ucontext_t*>(context)->uc_sigmask, SIGTRAP) || (flags & kTrapFlag))
    return;
  struct sigaction ours = {}, old = {};
  ours.sa_sigaction = onTrap;
  ours.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &ours, &old);
  if (old.sa_sigaction != onTrap) displaced = old;
  ++stepsUnderWay;
  flags |= kTrapFlag;
}

bool onFault(void* address, void* context) {
  if (registersOf(context)[REG_ERR] & kFaultOfFetch) return false;
  bool isOurs = false, wantsStep = false;
  runInHandler([&] {
    const bool writes = registersOf(context)[REG_ERR] & kFaultOfWrite;
    isOurs = listener.load()->onTouch(reinterpret_cast<uintptr_t>(address), writes, wantsStep);
  });
  if (wantsStep) step(context);
  return isOurs;
}

}  // namespace

void PageTraps::listen() {
  listener = this;
  engine::filterHostFaults(onFault);
}

}  // namespace hostwarp::check
