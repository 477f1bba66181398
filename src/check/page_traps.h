// Lets the checker see the host's accesses to protected pages, by single-stepping with x86's trap
// flag.
#pragma once

#include <cstdint>

namespace hostwarp::check {

class PageTraps {
 public:
  // Called on a fault at `address`. Returns false if the checker did not protect the page, and
  // otherwise must unprotect it. Sets `wantsStep` to get onStepped() after the instruction has run.
  virtual bool onTouch(uintptr_t address, bool writes, bool& wantsStep) = 0;
  virtual void onStepped() = 0;

 protected:
  ~PageTraps() = default;

  // Installs the fault handler. Call it before each mprotect. A process has only one listener.
  void listen();
};

}  // namespace hostwarp::check
