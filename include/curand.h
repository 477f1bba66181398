/* The types of cuRAND that device code shares with its host library. Many programs include this
   header and call only what curand_kernel.h has. */
#ifndef CURAND_H_
#define CURAND_H_

#include "cuda_runtime.h"

typedef enum curandStatus {
  CURAND_STATUS_SUCCESS = 0,
  CURAND_STATUS_VERSION_MISMATCH = 100,
  CURAND_STATUS_NOT_INITIALIZED = 101,
  CURAND_STATUS_ALLOCATION_FAILED = 102,
  CURAND_STATUS_TYPE_ERROR = 103,
  CURAND_STATUS_OUT_OF_RANGE = 104,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE = 105,
  CURAND_STATUS_DOUBLE_PRECISION_REQUIRED = 106,
  CURAND_STATUS_LAUNCH_FAILURE = 201,
  CURAND_STATUS_PREEXISTING_FAILURE = 202,
  CURAND_STATUS_INITIALIZATION_FAILED = 203,
  CURAND_STATUS_ARCH_MISMATCH = 204,
  CURAND_STATUS_INTERNAL_ERROR = 999
} curandStatus_t;

typedef unsigned int curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];

/* Every use of the host library needs one of these. */
#define HOSTWARP_NO_CURAND                                                      \
  __attribute__((                                                               \
      unavailable("Hostwarp has no cuRAND host library; draw the numbers in a " \
                  "kernel, with curand_kernel.h")))
typedef struct curandGenerator_st* curandGenerator_t HOSTWARP_NO_CURAND;
typedef int curandDirectionVectorSet_t HOSTWARP_NO_CURAND;
#undef HOSTWARP_NO_CURAND

#endif
