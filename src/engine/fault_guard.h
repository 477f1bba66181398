// Ends a kernel that faults, without ending the process.
#pragma once

#include <cstdint>

#include "abi/kernel.h"

namespace hostwarp::engine {

struct GuardOutcome {
  abi::Fault fault = abi::Fault::None;
  uintptr_t hostAddress = 0;  // Of a bad access; 0 if not known.
  const char* cause = nullptr;
};

// claimFaultSignals() reinstalls our handlers if the program replaced them before the ticket was
// made. The program's handlers still get every signal that is not a kernel's. The check takes a
// system call, so one check covers all tickets issued so far.
uint64_t newSignalTicket();
void claimFaultSignals(uint64_t ticket);

// Installs a filter for accesses to protected pages from outside kernels. It gets the signal's
// context, and returns whether to retry the instruction.
using HostFaultFilter = bool (*)(void* address, void* context);
void filterHostFaults(HostFaultFilter filter);

// A fault on a thread that blocks its signal would kill the process. runGuarded() calls it too.
void unblockFaultSignals();

// While an instance exists, a thread that faults on a protected page waits for its destruction, and
// then retries. So pages can be replaced under running work.
class FaultsHeldBack {
 public:
  FaultsHeldBack();
  ~FaultsHeldBack();
  FaultsHeldBack(const FaultsHeldBack&) = delete;
};

// Calls `body` in the default floating-point environment. A fault leaves it by a long jump, so it
// must own nothing that needs destroying.
GuardOutcome runGuarded(void (*body)(void*), void* argument);

template <class Body>
GuardOutcome runGuarded(Body body) {
  return runGuarded([](void* erased) { (*static_cast<Body*>(erased))(); }, &body);
}

// Only inside runGuarded.
[[noreturn]] void raiseFault(abi::Fault fault);
// The cause is a literal, for the user.
[[noreturn]] void raiseFaultBecause(abi::Fault fault, const char* cause);

}  // namespace hostwarp::engine
