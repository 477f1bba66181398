// Lets the checker see the host's accesses to pages that it has protected, one instruction at a
// time. It is particular to x86.
#pragma once

#include <cstdint>

namespace hostwarp::check {

class PageTraps {
 public:
  // The program has touched the address. False if its page is none of ours; otherwise the page must
  // now allow the access. Sets `wantsStep` to hear when that one instruction has run.
  virtual bool onTouch(uintptr_t address, bool writes, bool& wantsStep) = 0;
  virtual void onStepped() = 0;

 protected:
  ~PageTraps() = default;

  // Before each protection. There is only one such object in a process.
  void listen();
};

}  // namespace hostwarp::check
