// Work that is cut into numbered blocks, as the scheduler sees it.
#pragma once

#include <cstdint>
#include <memory>

namespace hostwarp::scheduler {

// A block that waits for something outside itself. It may be resumed on any thread.
class ParkedBlock {
 public:
  virtual ~ParkedBlock() = default;

  // Runs for a short while. Returns whether the block has ended.
  virtual bool resume() = 0;

  // Whether the last resume() only waited. Workers nap while all their blocks are idle.
  virtual bool isIdle() const { return false; }
};

class Grid {
 public:
  struct Progress {
    uint64_t next;                        // The first block that was not started.
    std::unique_ptr<ParkedBlock> parked;  // Block `next - 1`, if it has not ended.
  };

  virtual ~Grid() = default;

  virtual uint64_t size() const = 0;

  // Whether blocks may park. Such blocks must start in rising order, and when one parks, other
  // blocks and other grids must get their turn.
  virtual bool mayPark() const = 0;
  // If blocks may park: the most that can have started and not yet ended.
  virtual uint64_t residentBlocks() const { return size(); }

  // Runs blocks [first, last), stopping early if one parks. Called from many threads at once.
  virtual Progress run(uint64_t first, uint64_t last) = 0;
};

}  // namespace hostwarp::scheduler
