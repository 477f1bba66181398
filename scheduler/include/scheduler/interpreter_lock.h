// A lock that a thread may hold when it comes to wait, and that the awaited tasks may need.
#pragma once

namespace hostwarp::scheduler {

// As Python has it: PyGILState_Check, PyEval_SaveThread and PyEval_RestoreThread.
struct InterpreterLock {
  int (*isHeld)();
  void* (*release)();
  void (*retake)(void* released);
};

// While one lives, a thread that waits for a point gives the lock up meanwhile.
class InterpreterLockNeed {
 public:
  // The lock lasts for the whole run, and there is only one.
  explicit InterpreterLockNeed(const InterpreterLock& lock);
  ~InterpreterLockNeed();
  InterpreterLockNeed(const InterpreterLockNeed&) = delete;
};

class WithoutInterpreterLock {
 public:
  WithoutInterpreterLock();
  ~WithoutInterpreterLock();
  WithoutInterpreterLock(const WithoutInterpreterLock&) = delete;

 private:
  void* released_ = nullptr;
};

}  // namespace hostwarp::scheduler
