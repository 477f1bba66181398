// Finds out where in their kernels the process's threads are, by interrupting them.
#pragma once

#include <cstdint>
#include <vector>

#include "abi/block.h"

namespace hostwarp::engine {

// While it lives, this thread can be found in that block.
class RunningBlock {
 public:
  explicit RunningBlock(const abi::Block& block);
  ~RunningBlock();
  RunningBlock(const RunningBlock&) = delete;

  // For the innermost that lives.
  static void change(const abi::Block& block);

 private:
  const abi::Block* const outer_;
};

struct Sample {
  const abi::Launch* launch;
  abi::Dim3 block;
  // One in each native frame, innermost first, and then where the block last suspended.
  std::vector<uintptr_t> instructions;
};

// One for each thread that runs a block and answers soon. Not for several threads at once.
std::vector<Sample> sampleRunningBlocks();

}  // namespace hostwarp::engine
