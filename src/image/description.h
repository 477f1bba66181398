// What the runtime must know of kernels and variables, whatever format they came in.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "abi/kernel.h"

namespace hostwarp::image {

constexpr uint64_t alignUp(uint64_t offset, uint64_t alignment) {
  return (offset + alignment - 1) & ~(alignment - 1);
}

struct Parameter {
  uint32_t offset = 0;
  uint32_t size = 0;
};

struct LaunchBounds {
  uint32_t maxThreads = abi::kMaxBlockThreads;
  std::optional<abi::Dim3> requiredBlock;
  std::optional<abi::Dim3> requiredCluster;
  uint32_t maxClusterBlocks = 0;    // 0 if the kernel does not say.
  bool explicitCluster = false;     // Must be launched with a cluster shape.
  bool gridCountsClusters = false;  // It then has both of the required shapes.
  // What the assembler is to keep to, or 0: registers of a thread, and blocks on a multiprocessor,
  // which is 1 or more in a kernel that bounds its blocks.
  uint32_t maxRegisters = 0, leastBlocks = 0;
};

struct KernelDescription {
  std::string name;
  std::vector<Parameter> parameters;
  uint32_t parameterBytes = 0;
  LaunchBounds bounds;
  uint32_t target = 0;         // The architecture that it was written for, such as 90,
  uint32_t machineTarget = 0;  // and that of the machine code that a GPU would run.
  bool mayFuse = true;         // Products with sums, in hostwarp-cc's inline PTX.
  // Registers per thread, as a cubin says, or 0. It is exact if that is the cubin which a GPU would
  // run.
  uint32_t registers = 0;
  bool areRegistersExact = false;

  // These cover every function that the kernel can reach.
  uint64_t sharedBytes = 0;  // Static, without the system's part.
  uint64_t localBytes = 0;   // For each thread.
  bool launchesGraphs = false;
};

// Part of an initial value that is the address of a variable, function or kernel:
// `size` bytes of (address + addend) >> shift go at `offset`.
struct Relocation {
  uint64_t offset = 0;
  std::string symbol;
  int64_t addend = 0;
  uint32_t size = 8;
  uint32_t shift = 0;
};

enum class Space { Global, Constant, Shared };

struct Variable {
  std::string name;
  Space space = Space::Global;
  uint64_t size = 0;
  uint32_t alignment = 1;
  bool managed = false;
  std::string initialBytes;  // At most `size` of them; the rest is zero.
  std::vector<Relocation> relocations;
};

// A symbol's name as its C++ source has it, for messages.
std::string demangled(const std::string& name);

}  // namespace hostwarp::image
