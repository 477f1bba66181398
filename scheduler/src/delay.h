// How long work is held back while nobody waits for it.
#pragma once

#include <algorithm>
#include <chrono>

namespace hostwarp::scheduler {

// A program may detect the end of work by polling a flag in memory, with no API call. It would pay
// the whole delay each time, so a delay that runs out is halved.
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
