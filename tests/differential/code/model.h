// The state of the model, which runs each step for all the threads that reach it, and then the
// next.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace hostwarp::differential {

using u32 = uint32_t;
using u64 = uint64_t;
using i32 = int32_t;
using i64 = int64_t;

constexpr u32 kWarpSize = 32;

// One call of a function. A pointer in a register is the host's address of the model's word.
struct Frame {
  std::vector<u64> registers;
  std::vector<u32> local;
};

struct Thread {
  u32 index;  // In its block.
  Frame frame;
};

using Threads = std::vector<Thread*>;

struct Memory {
  std::vector<u32> input, output;
};

struct Block {
  Memory& memory;
  u32 number;
  std::vector<u32> shared;
  Threads leftLoop;  // Those that wait behind the innermost loop.
};

// Removes the threads that do not go on to the next step.
using Step = std::function<void(Block&, Threads&)>;

}  // namespace hostwarp::differential
