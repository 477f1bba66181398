// How many blocks fit on a multiprocessor, by the GPU's arithmetic.
#pragma once

#include <cstdint>

namespace hostwarp::core {

struct BlockNeeds {
  uint64_t threads = 0;
  uint32_t registers = 0;    // Of each thread. With 0 they are no limit.
  uint64_t sharedBytes = 0;  // Excluding the bytes that the system reserves.
  int carveout = 100;        // The requested percentage of the maximum shared memory.
};

int blocksThatFit(const BlockNeeds& needs);
// The part of a multiprocessor's memory that becomes shared memory for such blocks.
uint64_t sharedBytesOfMultiprocessor(const BlockNeeds& needs);

// The most threads, in one block or on one multiprocessor, that can each have these registers.
uint32_t mostThreadsWith(uint32_t registers);
// The most registers per thread with which `warps` warps fit on a multiprocessor.
uint32_t mostRegistersFor(uint64_t warps);

}  // namespace hostwarp::core
