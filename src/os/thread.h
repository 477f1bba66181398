#pragma once

#include <functional>

namespace hostwarp::os {

// Starts a detached thread that takes none of the program's signals. False if it cannot.
bool startQuietThread(std::function<void()> body);

}  // namespace hostwarp::os
