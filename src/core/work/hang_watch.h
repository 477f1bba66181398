// Explains kernels that hang: when the process gets a terminating signal, and unprompted when all
// resident blocks of a grid wait while others cannot start. One thread polls the running kernels.
#pragma once

#include <string>

namespace hostwarp::engine {
class GridRun;
}

namespace hostwarp::core {

class Context;
class Function;

struct RunningKernel {
  const Function& function;
  Context& context;
  engine::GridRun& grid;

  // Used only by the watch.
  RunningKernel *previous = nullptr, *next = nullptr;
  bool isStallReported = false;
};

void startWatching(RunningKernel& kernel);
void stopWatching(RunningKernel& kernel);

// A library call that is waiting. While this object lives, hang reports include `line`.
struct WaitingCall {
  explicit WaitingCall(std::string line);
  ~WaitingCall();
  WaitingCall(const WaitingCall&) = delete;

  const std::string line;
};

}  // namespace hostwarp::core
