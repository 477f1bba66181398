// Starting a helper process that the user's program does not notice.
#pragma once

#include <string>
#include <vector>

#include "os/descriptor.h"

namespace hostwarp::cache {

// Returns a socket to the helper's standard input. The helper is no child of ours, so it raises no
// SIGCHLD and wait() does not see it. It has its own session, and of our descriptors only standard
// error. Throws std::system_error.
os::HeldDescriptor spawnDetached(const std::string& path,
                                 const std::vector<std::string>& environment);

}  // namespace hostwarp::cache
