// How cuRAND's device functions are declared.
#pragma once

#include <cuda_runtime.h>
#include <math.h>

#ifdef __CUDA_ARCH__
#define HOSTWARP_RANDOM_HAS_DEVICE_MATH
#endif

// A program defines QUALIFIERS to have these functions on the host too.
#if defined(QUALIFIERS)
#define HOSTWARP_RANDOM QUALIFIERS
#else
#define HOSTWARP_RANDOM static __device__ inline
#endif
