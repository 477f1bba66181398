// A call of one of the replacement libraries. Its work runs on a fibre, which stops whenever it has
// tiles for the workers.
#pragma once

#include <memory>

#include "abi/library_call.h"
#include "scheduler/queue.h"

namespace hostwarp::check {
class CallStack;
}

namespace hostwarp::core {

class Context;

struct LibraryCall {
  LibraryCall(const char* name, std::shared_ptr<const abi::LibraryWork> work, int device);

  const char* name;  // It lasts for the whole run.
  std::shared_ptr<const abi::LibraryWork> work;
  int device;
  const check::CallStack* caller;  // If there is a checker.
};

std::unique_ptr<scheduler::Task> taskFor(LibraryCall call, Context& context);

// In no stream, and with no device memory. Returns when it has ended.
void runOnHost(const abi::LibraryWork& work);

}  // namespace hostwarp::core
