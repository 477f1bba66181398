#include "check/page_traps.h"

#include <ucontext.h>

#include <atomic>
#include <csignal>
#include <mutex>

#include "cpu/signal_context.h"
#include "engine/fault_guard.h"
#include "os/stack.h"

namespace hostwarp::check {
namespace {

constinit std::atomic<PageTraps*> listener = nullptr;
constinit std::atomic<int> stepsUnderWay = 0;
struct sigaction displaced;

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
  cpu::SignalContext(context).stopStepping();
  --stepsUnderWay;
  runInHandler([] { listener.load()->onStepped(); });
}

void step(void* context) {
  const cpu::SignalContext interrupted(context);
  if (sigismember(&static_cast<ucontext_t*>(context)->uc_sigmask, SIGTRAP) ||
      interrupted.isStepping())
    return;
  struct sigaction ours = {}, old = {};
  ours.sa_sigaction = onTrap;
  ours.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &ours, &old);
  if (old.sa_sigaction != onTrap) displaced = old;
  ++stepsUnderWay;
  interrupted.startStepping();
}

bool onFault(void* address, void* context) {
  const cpu::SignalContext interrupted(context);
  if (interrupted.wasFetchingCode()) return false;
  bool isOurs = false, wantsStep = false;
  runInHandler([&] {
    const bool writes = interrupted.wasWriting();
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
