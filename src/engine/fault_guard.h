// Ends a kernel that faults, without ending the process.
#pragma once

#include <cstdint>

#include "abi/kernel.h"

namespace hostwarp::engine {

struct Outcome {
  abi::Fault fault = abi::Fault::None;
  uintptr_t hostAddress = 0;  // Of a bad access; 0 if not known.
  const char* cause = nullptr;
};

// Puts our signal handlers in front again if the program had installed its own before it made the
// ticket. Those keep getting every signal that is not a kernel's. Looking takes a system call, so
// one look serves all tickets so far.
uint64_t newSignalTicket();
void claimFaultSignals(uint64_t ticket);

// From now on the filter is asked about each access to a protected page by code that is no
// kernel's. It gets the signal's context, and returns whether the instruction may run again.
using HostFaultFilter = bool (*)(void* address, void* context);
void filterHostFaults(HostFaultFilter filter);

// A fault on a thread that blocks its signal would kill the process. runGuarded() calls it too.
void unblockFaultSignals();

// While one lives, a thread that meets a protected page waits, and then tries again. So pages can
// be exchanged under running work.
class FaultsHeldBack {
 public:
  FaultsHeldBack();
  ~FaultsHeldBack();
  FaultsHeldBack(const FaultsHeldBack&) = delete;
};

// Calls `body` in the default floating-point environment. A fault leaves it by a long jump, so it
// must own nothing that needs destroying.
Outcome runGuarded(void (*body)(void*), void* argument);

template <class Body>
Outcome runGuarded(Body body) {
  return runGuarded([](void* erased) { (*static_cast<Body*>(erased))(); }, &body);
}

// Only inside runGuarded.
[[noreturn]] void raiseFault(abi::Fault fault);
// The cause is a literal, for the user.
[[noreturn]] void raiseFaultBecause(abi::Fault fault, const char* cause);

}  // namespace hostwarp::engine
