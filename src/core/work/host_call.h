// A function of the program's, called in stream order on a thread where it may block.
#pragma once

#include <cuda.h>

#include <memory>

#include "scheduler/queue.h"

namespace hostwarp::core {

class Context;

// Either `function` or `callback` is set. After a fault only a callback is called, with the error.
struct HostCall {
  CUhostFn function = nullptr;
  CUstreamCallback callback = nullptr;
  CUstream stream = nullptr;  // What the callback is given.
  void* data = nullptr;
};

std::unique_ptr<scheduler::Task> taskFor(HostCall call, Context& context);

// Such a function must not call CUDA.
bool isInsideHostCall();
bool isAnyHostCallRunning();

}  // namespace hostwarp::core
