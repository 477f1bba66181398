// Work that the program does not wait for, not even when it ends.
#pragma once

#include <functional>

namespace hostwarp::cache {

// On a thread of its own, which takes no signals. The work may use nothing that exit() destroys.
// Returns false if no thread can be started.
bool runInBackground(std::function<void()> work);

// While an instance exists, fork() waits. The program cannot know that a thread of ours is inside
// dlopen, and its child would inherit the loader's state half changed.
class ForkDelay {
 public:
  ForkDelay();
  ~ForkDelay();
  ForkDelay(const ForkDelay&) = delete;
};

}  // namespace hostwarp::cache
