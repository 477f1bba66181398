// The interpreter that computes operators, as its streams see it.
#pragma once

#include <cstdint>
#include <memory>

#include "abi/library_call.h"
#include "api/operators/operands.h"
#include "scheduler/interpreter_lock.h"

namespace hostwarp::api {

// It knows each computation that waits in a stream or a graph by a number other than 0.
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
// One whose work is gone, or 0.
Computation takeForgottenComputation();

}  // namespace hostwarp::api
