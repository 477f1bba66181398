// What a stream can be asked to do. Operations are checked values that hold all that they need, so
// one can be kept, and run any number of times.
#pragma once

#include <memory>
#include <variant>

#include "core/work/host_call.h"
#include "core/work/kernel_launch.h"
#include "core/work/library_call.h"
#include "core/work/transfer.h"
#include "core/work/word_operation.h"
#include "scheduler/queue.h"

namespace hostwarp::core {

using Operation = std::variant<KernelLaunch, Copy, Fill, HostCall, WordOperations, LibraryCall>;

// Makes a task for one run of the operation. The task does nothing if the context has faulted by
// then, and must end before the context does.
inline std::unique_ptr<scheduler::Task> makeTask(Operation&& operation, Context& context) {
  return std::visit([&](auto& chosen) { return taskFor(std::move(chosen), context); }, operation);
}

}  // namespace hostwarp::core
