// Explains kernels that do not end: when the process is told to end, and by itself when all the
// resident blocks of a grid wait while others cannot start. One thread looks at them now and then.
#pragma once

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

}  // namespace hostwarp::core
