// How many registers a thread of a kernel has on the GPU.
#pragma once

#include <cstdint>

#include "image/program.h"

namespace hostwarp::core {

// 0 unless the module has the machine code that the device would run.
inline uint32_t knownRegisters(const image::KernelDescription& kernel) {
  return kernel.areRegistersExact ? kernel.registers : 0;
}

// The known count, or else an estimate. The first estimate may wait for the compiler.
uint32_t likelyRegisters(const image::Program& program, const image::KernelDescription& kernel);

}  // namespace hostwarp::core
