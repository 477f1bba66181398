// Python's interpreter lock, which a waiting thread may hold and the awaited tasks may need.
#pragma once

namespace hostwarp::scheduler {

// Python's PyGILState_Check, PyEval_SaveThread and PyEval_RestoreThread.
struct InterpreterLock {
  int (*isHeld)();
  void* (*release)();
  void (*retake)(void* released);
};

// While any instance exists, threads release the lock for as long as they wait for a point.
class InterpreterLockNeed {
 public:
  // `lock` must last for the whole run, and be the same in every call.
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
