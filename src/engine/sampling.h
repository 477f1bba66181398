// Finds out where in their kernels the process's threads are, by interrupting them.
#pragma once

#include <cstdint>
#include <vector>

#include "abi/block.h"

namespace hostwarp::engine {

// While an instance exists, samples of this thread report `block`.
class RunningBlock {
 public:
  explicit RunningBlock(const abi::Block& block);
  ~RunningBlock();
  RunningBlock(const RunningBlock&) = delete;

  // Changes the block of this thread's innermost instance.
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

// A sample from each thread that is running a block and answers in time. Not thread-safe.
std::vector<Sample> sampleRunningBlocks();

}  // namespace hostwarp::engine
