// The options of NVIDIA's assembler that a program can observe. All others only tune its code.
#pragma once

#include <cstdint>
#include <string_view>

namespace hostwarp::image {

// Bundles store these bytes, and all zero is the default.
struct AssemblerOptions {
  uint16_t machineTarget = 0;  // Set once the code is assembled. Later options then have no effect.
  uint16_t maxThreads = 0;     // For kernels that have no bound of their own,
  uint8_t overridesBounds = false;  // or for all.
  uint8_t neverFuses = false;       // Products with sums.

  // Adds the options in a command line for ptxas. Throws image::ImageError for one that we cannot
  // honour.
  void read(std::string_view commandLine);
  // Adds the options that were given to a load or a link.
  void include(const AssemblerOptions& other);

  // The most threads in a block of a kernel. `own` is its launch bound, or 0 if it has none.
  uint32_t threadLimit(uint64_t own) const;
};

}  // namespace hostwarp::image
