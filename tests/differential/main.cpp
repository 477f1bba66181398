// differential FIRST COUNT: runs the random kernels with those seeds, and compares each with its
// model. It uses the driver API alone, so it runs on a real GPU too.
// differential SEED: prints that kernel.
#include <cuda.h>
#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <stdexcept>

#include "random_kernel.h"

namespace {

using namespace hostwarp::differential;

void require(CUresult status) {
  if (status != CUDA_SUCCESS)
    throw std::runtime_error(fmt::format("CUDA error {}", static_cast<int>(status)));
}

CUdeviceptr upload(const std::vector<u32>& words) {
  CUdeviceptr address = 0;
  require(cuMemAlloc(&address, words.size() * sizeof(u32)));
  require(cuMemcpyHtoD(address, words.data(), words.size() * sizeof(u32)));
  return address;
}

std::vector<u32> runOnDevice(RandomKernel kernel, const Memory& memory) {
  CUmodule module = nullptr;
  CUfunction function = nullptr;
  require(cuModuleLoadData(&module, kernel.ptx.c_str()));
  require(cuModuleGetFunction(&function, module, "kernel"));
  CUdeviceptr input = upload(memory.input);
  CUdeviceptr output = upload(memory.output);
  void* arguments[] = {&input, &output, &kernel.argument};
  const auto [x, y, z] = kernel.block;
  require(cuLaunchKernel(function, kernel.blocks, 1, 1, x, y, z, 0, nullptr, arguments, nullptr));
  std::vector<u32> result(memory.output.size());
  require(cuMemcpyDtoH(result.data(), output, result.size() * sizeof(u32)));
  require(cuMemFree(input));
  require(cuMemFree(output));
  require(cuModuleUnload(module));
  return result;
}

void compare(u32 seed) {
  const RandomKernel kernel = makeRandomKernel(seed);
  Memory memory{std::vector<u32>(kInputWords),
                std::vector<u32>(kCounters + kOutputsPerThread * kernel.threads())};
  // Small words make usable indices. The first stays 0, for loops to poll.
  std::mt19937 random(seed);
  std::generate(memory.input.begin() + 1, memory.input.end(),
                [&] { return random() >> (seed % 2 ? 24 : 0); });

  const std::vector<u32> result = runOnDevice(kernel, memory);
  kernel.model(memory);
  const auto [got, wanted] = std::ranges::mismatch(result, memory.output);
  if (got != result.end()) {
    throw std::runtime_error(
        fmt::format("word {} is {:#x}, not {:#x}", got - result.begin(), *got, *wanted));
  }
}

u32 countFailures(u32 first, u32 count) {
  u32 failures = 0;
  require(cuInit(0));
  CUcontext context = nullptr;
  require(cuDevicePrimaryCtxRetain(&context, 0));
  require(cuCtxSetCurrent(context));
  for (u32 seed = first; seed < first + count; ++seed) {
    try {
      compare(seed);
    } catch (const std::runtime_error& error) {
      fmt::print("seed {}: {}\n", seed, error.what());
      ++failures;
      if (cuCtxSynchronize() != CUDA_SUCCESS) break;  // A fault ruins the context.
    }
  }
  return failures;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty() || arguments.size() > 2)
    throw std::invalid_argument("usage: differential FIRST COUNT | differential SEED");
  const u32 first = std::stoul(arguments[0]);
  if (arguments.size() == 1) {
    const RandomKernel kernel = makeRandomKernel(first);
    fmt::print("// {} blocks of {} x {} x {}\n{}", kernel.blocks, kernel.block[0], kernel.block[1],
               kernel.block[2], kernel.ptx);
    return 0;
  }
  const u32 count = std::stoul(arguments[1]);
  const u32 failures = countFailures(first, count);
  fmt::print("{} of {} kernels differ from their models\n", failures, count);
  return failures != 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
