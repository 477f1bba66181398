// A signal for a whole process group, such as the terminal's, reaches the program by itself. One
// for `hostwarp run` alone must be passed on. Nothing in a signal says which it is, so a process
// that sits idle in the group is asked whether it got one too.
#pragma once

#include <sys/types.h>

#include "os/descriptor.h"

namespace hostwarp::tool {

class SignalWitness {
 public:
  // All signals must be blocked. Throws std::system_error.
  SignalWitness();
  // Kills it; the caller reaps it with its other children.
  ~SignalWitness();
  SignalWitness(const SignalWitness&) = delete;

  pid_t pid() const { return pid_; }

  // Each signal that it got counts once.
  bool got(int signal) const;
  // A stopped parent cannot see its child go on. Until the next call, the witness continues the
  // parent whenever this child is not stopped. 0 names none.
  void watch(pid_t child) const;

 private:
  os::Descriptor socket_;
  pid_t pid_;
};

}  // namespace hostwarp::tool
