// Random kernels without races, each as PTX and as a model that the host can run.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace hostwarp::differential {

using u32 = uint32_t;

constexpr u32 kInputWords = 4096;
constexpr u32 kOutputsPerThread = 16;
constexpr u32 kCounters = 32;

struct Memory {
  std::vector<u32> input;
  std::vector<u32> output;  // kCounters, then kOutputsPerThread for each thread.
};

// The entry is kernel(input, output, argument).
struct RandomKernel {
  std::string ptx;
  std::array<u32, 3> block;
  u32 blocks;
  u32 argument;
  std::function<void(Memory&)> model;

  u32 threads() const { return blocks * block[0] * block[1] * block[2]; }
};

RandomKernel makeRandomKernel(u32 seed);

}  // namespace hostwarp::differential
