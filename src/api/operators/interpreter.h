// The Python interpreter that computes operators, as streams see it.
#pragma once

#include <cstdint>
#include <memory>

#include "abi/library_call.h"
#include "api/operators/operands.h"
#include "scheduler/interpreter_lock.h"

namespace hostwarp::api {

// The interpreter's id, never 0, for a computation that is queued in a stream or a graph.
using Computation = uint64_t;

struct Interpreter {
  void (*compute)(Computation);
  scheduler::InterpreterLock lock;
};

void attach(const Interpreter& interpreter);
// Waits for the computations that are running. Any that come later fail.
void detachInterpreter();
bool isInterpreterAttached();

// With a computation of 0 it only tells the checker of the operands.
std::shared_ptr<const abi::LibraryWork> operatorWork(Operands operands, Computation computation);
// A computation whose work has been destroyed, so that the interpreter can drop it, or else 0.
Computation takeForgottenComputation();

}  // namespace hostwarp::api
