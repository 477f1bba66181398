#include "scheduler/interpreter_lock.h"

#include <atomic>

namespace hostwarp::scheduler {
namespace {

constinit std::atomic<const InterpreterLock*> theLock = nullptr;
constinit std::atomic<int> needs = 0;

}  // namespace

InterpreterLockNeed::InterpreterLockNeed(const InterpreterLock& lock) {
  theLock = &lock;
  ++needs;
}

InterpreterLockNeed::~InterpreterLockNeed() { --needs; }

WithoutInterpreterLock::WithoutInterpreterLock() {
  if (needs > 0 && theLock.load()->isHeld()) released_ = theLock.load()->release();
}

WithoutInterpreterLock::~WithoutInterpreterLock() {
  if (released_) theLock.load()->retake(released_);
}

}  // namespace hostwarp::scheduler
