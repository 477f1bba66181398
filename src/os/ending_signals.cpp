#include "os/ending_signals.h"

#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace hostwarp::os {
namespace {

struct Interception {
  int signal;
  // Stays set if the program replaces our handler. Its handler may chain to ours, so installing
  // ours again would make a loop.
  bool isInstalled = false;
  struct sigaction programs = {};
};

Interception interceptions[] = {{SIGINT}, {SIGTERM}};
void (*interceptor)() = nullptr;
pid_t interceptingProcess = 0;

void onSignal(int signal, siginfo_t* info, void* context);

bool isOursInFront(int signal) {
  struct sigaction current = {};
  sigaction(signal, nullptr, &current);
  return current.sa_sigaction == onSignal;
}

void onSignal(int signal, siginfo_t* info, void* context) {
  const int callersError = errno;
  const struct sigaction programs = interceptions[signal == SIGTERM].programs;
  const bool isCalledByProgram =
      interceptions[signal == SIGTERM].isInstalled && !isOursInFront(signal);
  if (getpid() == interceptingProcess) interceptor();
  errno = callersError;
  if (programs.sa_handler == SIG_DFL) {
    if (isCalledByProgram) return;
    sigaction(signal, &programs, nullptr);
    raise(signal);
  } else if (programs.sa_flags & SA_SIGINFO) {
    programs.sa_sigaction(signal, info, context);
  } else {
    programs.sa_handler(signal);
  }
}

}  // namespace

void interceptEndingSignals(void (*call)()) {
  interceptor = call;
  for (auto& [signal, isInstalled, programs] : interceptions) {
    if (isInstalled) continue;
    interceptingProcess = getpid();
    sigaction(signal, nullptr, &programs);
    if (programs.sa_handler == SIG_IGN) continue;
    struct sigaction ours = programs;
    ours.sa_sigaction = onSignal;
    ours.sa_flags |= SA_SIGINFO;
    if (programs.sa_handler == SIG_DFL) ours.sa_flags &= ~SA_RESETHAND;
    // The interrupted thread must still answer engine/sampling.h.
    sigdelset(&ours.sa_mask, SIGURG);
    sigaction(signal, &ours, &programs);
    isInstalled = true;
    if (programs.sa_handler == SIG_IGN) releaseEndingSignals();  // A race: it was only just set.
  }
}

void releaseEndingSignals() {
  for (auto& [signal, isInstalled, programs] : interceptions) {
    if (!isInstalled || !isOursInFront(signal)) continue;
    isInstalled = false;
    sigaction(signal, &programs, nullptr);
  }
}

}  // namespace hostwarp::os
