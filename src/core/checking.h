// The runtime's link to the checker.
#pragma once

#include <memory>

#include "scheduler/queue.h"

namespace hostwarp::check {
class Checker;
}

namespace hostwarp::core {

struct Allocation;

// Null unless HOSTWARP_CHECK is set. Fails, with a message, if the options make no sense. When the
// process exits, the checker sums up, and turns a status of 0 into 1 if it has found anything.
check::Checker* checker();

// These do nothing without a checker.
void noteAllocated(const Allocation& allocation);
void noteFreed(const Allocation& allocation);
// The allocation stays valid until the task runs. Null without a checker.
std::unique_ptr<scheduler::Task> noteFreedInStream(std::shared_ptr<Allocation> allocation);

}  // namespace hostwarp::core
