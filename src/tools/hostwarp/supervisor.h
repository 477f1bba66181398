// Runs the program as a child, so as to outlive it, and otherwise stays out of its way. The program
// keeps the streams, the terminal and the process group. Signals for this process are passed on,
// it stops when the program stops, and if it is killed then so is the program.
#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "os/channel.h"

namespace hostwarp::tool {

// As timeout(1) gives it.
constexpr int kTimedOut = 124;

struct Supervision {
  os::ChannelInbox* inbox = nullptr;  // It is served until the run has ended.
  // After this, every process of the run is told to end, and is killed if it does not.
  std::optional<std::chrono::duration<double>> timeLimit;
};

// `become` runs in the child, and returns an exit status if it cannot become the program. Returns
// the program's status, as wait() gives it, or that of an exit with kTimedOut.
int supervise(const std::function<int()>& become, const Supervision& supervision);

// Ends this process as that status says that the program ended.
[[noreturn]] void endLike(int status);

}  // namespace hostwarp::tool
