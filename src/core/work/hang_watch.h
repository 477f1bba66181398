// Explains kernels that do not end: when the process is told to end, and by itself when all the
// resident blocks of a grid wait while others cannot start. One thread looks at them now and then.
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

  // The watch's own.
  RunningKernel *previous = nullptr, *next = nullptr;
  bool isStallReported = false;
};

void startWatching(RunningKernel& kernel);
void stopWatching(RunningKernel& kernel);

// A library call that waits. While this lives, a report has that line.
struct WaitingCall {
  explicit WaitingCall(std::string line);
  ~WaitingCall();
  WaitingCall(const WaitingCall&) = delete;

  const std::string line;
};

}  // namespace hostwarp::core
