// The runtime's link to the checker.
#pragma once

#include <memory>

#include "scheduler/queue.h"

namespace hostwarp::check {
class Checker;
}

namespace hostwarp::core {

struct Allocation;

// Null unless HOSTWARP_CHECK is set. Fails, with a message, if the options make no sense.
check::Checker* checker();
// Whether this process made the checker, rather than inheriting it through fork().
bool isCheckedProcess();

// These do nothing without a checker.
void noteAllocated(const Allocation& allocation);
void noteShared(const Allocation& allocation);
void noteFreed(const Allocation& allocation);
// Returns a task that tells the checker of the free when the stream reaches it. Null without a
// checker.
std::unique_ptr<scheduler::Task> noteFreedInStream(std::shared_ptr<Allocation> allocation);

}  // namespace hostwarp::core
