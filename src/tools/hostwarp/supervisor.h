// Runs the program as a child, so as to outlive it, and otherwise stays out of its way. The program
// keeps the streams, the terminal and the process group. Signals for this process are passed on,
// it stops when the program stops, and if it is killed then so is the program.
#pragma once

#include <functional>

#include "os/channel.h"

namespace hostwarp::tool {

// `become` runs in the child, and returns an exit status if it cannot become the program. The
// inbox is served until the run has ended. Returns the program's status, as wait() gives it.
int supervise(const std::function<int()>& become, os::Inbox& inbox);

// Ends this process as that status says that the program ended.
[[noreturn]] void endLike(int status);

}  // namespace hostwarp::tool
