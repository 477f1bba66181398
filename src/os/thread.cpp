#include "os/thread.h"

#include <pthread.h>

#include <csignal>
#include <system_error>
#include <thread>

namespace hostwarp::os {

bool startQuietThread(std::function<void()> body) {
  sigset_t all, callers;
  sigfillset(&all);
  sigdelset(&all, SIGSEGV);  // It may touch pages that an export is moving.
  pthread_sigmask(SIG_SETMASK, &all, &callers);
  bool hasStarted = true;
  try {
    std::thread(std::move(body)).detach();
  } catch (const std::system_error&) {
    hasStarted = false;
  }
  pthread_sigmask(SIG_SETMASK, &callers, nullptr);
  return hasStarted;
}

}  // namespace hostwarp::os
