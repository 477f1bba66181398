// The registers of the code that a signal interrupted, through a handler's third argument.
#pragma once

#include <ucontext.h>

namespace hostwarp::cpu {

class SignalContext {
 public:
  explicit SignalContext(void* context)
      : registers_(static_cast<ucontext_t*>(context)->uc_mcontext.gregs) {}

  // After a page fault.
  bool wasWriting() const { return registers_[REG_ERR] & kFaultOfWrite; }
  bool wasFetchingCode() const { return registers_[REG_ERR] & kFaultOfFetch; }

  // While stepping, each instruction is followed by SIGTRAP.
  bool isStepping() const { return registers_[REG_EFL] & kTrapFlag; }
  void startStepping() const { registers_[REG_EFL] |= kTrapFlag; }
  void stopStepping() const { registers_[REG_EFL] &= ~kTrapFlag; }

 private:
  static constexpr greg_t kFaultOfWrite = 1 << 1, kFaultOfFetch = 1 << 4;
  static constexpr greg_t kTrapFlag = 1 << 8;

  greg_t* registers_;
};

}  // namespace hostwarp::cpu
