// How long work is held back while nobody waits for it.
#pragma once

#include <algorithm>
#include <chrono>

namespace hostwarp::scheduler {

// A program may learn of the end of work without a call, from a flag in memory. It would pay the
// whole delay each time, so a delay that runs out becomes shorter.
class Delay {
 public:
  using Duration = std::chrono::steady_clock::duration;

  Delay(Duration shortest, Duration longest)
      : shortest_(shortest), longest_(longest), length_(longest) {}

  Duration length() const { return length_; }
  void noteRanOut() { length_ = std::max(shortest_, length_ / 2); }
  void noteCutShort() { length_ = std::min(longest_, length_ + length_ / 8); }

 private:
  Duration shortest_, longest_, length_;
};

}  // namespace hostwarp::scheduler
