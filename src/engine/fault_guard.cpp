#include "engine/fault_guard.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <mutex>
#include <utility>

#include "cpu/floats.h"

namespace hostwarp::engine {
namespace {

struct Guard {
  sigjmp_buf recovery;
  volatile abi::Fault fault = abi::Fault::None;
  volatile uintptr_t hostAddress = 0;
  const char* volatile cause = nullptr;
};

// Initial-exec, because other kinds of thread-local access may allocate inside a signal handler.
[[gnu::tls_model("initial-exec")]] thread_local Guard* activeGuard = nullptr;

constinit std::atomic<HostFaultFilter> hostFaultFilter = nullptr;

// How many FaultsHeldBack have been made, and destroyed.
constinit std::atomic<uint64_t> holdsBegun = 0, holdsEnded = 0;

// Waits for all holds to end, and returns whether to retry the access. A hold may have ended since
// the fault, so any hold that this thread has not yet seen counts.
bool awaitsHolds() {
  [[gnu::tls_model("initial-exec")]] thread_local uint64_t seen = 0;
  if (seen == holdsBegun) return false;
  for (uint64_t ended = holdsEnded; ended != (seen = holdsBegun); ended = holdsEnded) sched_yield();
  return true;
}

// A program's handler often chains to the handler that it replaced, which may be ours. With a
// single handler of ours, the two would call each other for ever. So each reinstallation uses a new
// generation of the handler, which chains only to the handler that it displaced.
constexpr size_t kGenerations = 32;
std::array<struct sigaction, kGenerations> displaced;

void passOn(const struct sigaction& action, int signal, siginfo_t* info, void* context) {
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    // On return the faulting instruction runs again, and gets the restored action.
    sigaction(signal, &action, nullptr);
    if (info->si_code <= 0) raise(signal);
    return;
  }
  sigset_t blocked = action.sa_mask;
  if (!(action.sa_flags & SA_NODEFER)) sigaddset(&blocked, signal);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  if (action.sa_flags & SA_RESETHAND) std::signal(signal, SIG_DFL);
  if (action.sa_flags & SA_SIGINFO) {
    action.sa_sigaction(signal, info, context);
  } else {
    action.sa_handler(signal);
  }
}

template <size_t Generation>
void onSignal(int signal, siginfo_t* info, void* context) {
  const bool wasSent = info->si_code <= 0;
  const HostFaultFilter filter = hostFaultFilter;
  const bool isProtected = signal == SIGSEGV && info->si_code == SEGV_ACCERR;
  if (isProtected && awaitsHolds()) return;
  if (filter && !activeGuard && isProtected && filter(info->si_addr, context)) return;
  if (!activeGuard || wasSent) return passOn(displaced[Generation], signal, info, context);
  activeGuard->hostAddress = reinterpret_cast<uintptr_t>(info->si_addr);
  raiseFault(abi::Fault::IllegalAddress);
}

constexpr auto kHandlers = []<size_t... Generation>(std::index_sequence<Generation...>) {
  return std::array{&onSignal<Generation>...};
}(std::make_index_sequence<kGenerations>{});

bool isOursInFront(int signal) {
  struct sigaction current = {};
  sigaction(signal, nullptr, &current);
  return std::ranges::find(kHandlers, current.sa_sigaction) != kHandlers.end();
}

void moveInFront(int signal) {
  static size_t installed = 0;
  const size_t generation = installed++ % kGenerations;
  struct sigaction ours = {};
  ours.sa_sigaction = kHandlers[generation];
  // Not deferred, so that a long jump out of the handler leaves the signal unblocked.
  ours.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  sigaction(signal, &ours, &displaced[generation]);
}

alignas(64) constinit std::atomic<uint64_t> lastTicket = 0;
alignas(64) constinit std::atomic<uint64_t> lastServed = 0;

}  // namespace

uint64_t newSignalTicket() { return ++lastTicket; }

void claimFaultSignals(uint64_t ticket) {
  if (ticket <= lastServed) return;
  const uint64_t latest = lastTicket;
  if (!isOursInFront(SIGSEGV)) {
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    if (!isOursInFront(SIGBUS)) moveInFront(SIGBUS);
    if (!isOursInFront(SIGSEGV)) moveInFront(SIGSEGV);
  }
  lastServed.store(latest, std::memory_order_release);
}

void filterHostFaults(HostFaultFilter filter) {
  hostFaultFilter = filter;
  claimFaultSignals(newSignalTicket());
}

void unblockFaultSignals() {
  [[gnu::tls_model("initial-exec")]] thread_local bool done = false;
  if (std::exchange(done, true)) return;
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGSEGV);
  sigaddset(&signals, SIGBUS);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

FaultsHeldBack::FaultsHeldBack() {
  claimFaultSignals(newSignalTicket());
  ++holdsBegun;
}

FaultsHeldBack::~FaultsHeldBack() { ++holdsEnded; }

GuardOutcome runGuarded(void (*body)(void*), void* argument) {
  unblockFaultSignals();
  const cpu::DefaultFloats floats;
  Guard guard;
  Guard* const outer = std::exchange(activeGuard, &guard);
  if (sigsetjmp(guard.recovery, 0) == 0) body(argument);
  activeGuard = outer;
  return {guard.fault, guard.hostAddress, guard.cause};
}

void raiseFault(abi::Fault fault) {
  activeGuard->fault = fault;
  siglongjmp(activeGuard->recovery, 1);
}

void raiseFaultBecause(abi::Fault fault, const char* cause) {
  activeGuard->cause = cause;
  raiseFault(fault);
}

}  // namespace hostwarp::engine
