// The limits of the emulated device that all profiles share, and its attributes.
#pragma once

#include <cuda.h>

#include <cstdint>

#include "abi/kernel.h"
#include "core/device_profile.h"

namespace hostwarp::core {

constexpr abi::Dim3 kMaxBlock{1024, 1024, 64};
constexpr abi::Dim3 kMaxGrid{0x7fffffff, 65535, 65535};
constexpr int kRegistersPerMultiprocessor = 65536;
constexpr unsigned kPortableClusterBlocks = 8;
constexpr int kMaxPitch = 0x7fffffff;
constexpr int kLeastPriority = 0;
constexpr int kGreatestPriority = -5;

// The same on all but very large machines, so that results which depend on it can be reproduced.
int multiprocessorCount();

int deviceAttribute(CUdevice_attribute which, int device);

}  // namespace hostwarp::core
