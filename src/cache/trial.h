// Decides whether a rival build runs a kernel's blocks faster than the best so far (the champion).
// Blocks differ in cost, so this is a paired test: each thread runs neighbouring slices of a grid
// in both builds.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <thread>

namespace hostwarp::cache {

class Trial {
 public:
  enum class Side { Champion, Rival };

  // For this thread's next slice.
  Side nextSide() const;
  void add(Side side, uint64_t blocks, std::chrono::nanoseconds time);
  // Empty while undecided. The champion wins unless it is clearly beaten.
  std::optional<Side> winner() const;

 private:
  struct Runner {
    uint64_t slices = 0;
    uint64_t blocks = 0;  // These are of the first slice in a pair.
    double seconds = 0;
  };

  std::map<std::thread::id, Runner> runners_;
  uint64_t pairs_ = 0;
  double championSeconds_ = 0;
  double rivalSeconds_ = 0;
  double squaredGains_ = 0;
};

}  // namespace hostwarp::cache
