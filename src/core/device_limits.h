// The limits of the emulated device, which are those of compute capability 9.0.
#pragma once

#include <cuda.h>

#include <cstdint>

#include "abi/kernel.h"

namespace hostwarp::core {

constexpr int kArchitecture = 90;
constexpr abi::Dim3 kMaxBlock{1024, 1024, 64};
constexpr abi::Dim3 kMaxGrid{0x7fffffff, 65535, 65535};
constexpr int kMaxBlocksPerMultiprocessor = 32;
constexpr int kMaxThreadsPerMultiprocessor = 2048;
constexpr int kRegistersPerMultiprocessor = 65536;
constexpr int kSharedBytesPerMultiprocessor = 228 * 1024;
constexpr int kMaxSharedBytes = kSharedBytesPerMultiprocessor - abi::kReservedSharedBytes;
constexpr unsigned kPortableClusterBlocks = 8;
constexpr int kMultiprocessorGroup = 8;  // The unit in which green contexts get them.
constexpr int kMaxPitch = 0x7fffffff;
constexpr int kMaxPersistingCacheBytes = 32'768'000;
constexpr int kLeastPriority = 0;
constexpr int kGreatestPriority = -5;

// The same on all but very large machines, so that results which depend on it can be reproduced.
int multiprocessorCount();

int deviceAttribute(CUdevice_attribute which, int device);

}  // namespace hostwarp::core
