// What a cuBLAS handle stands for. It serves as a cuBLASLt handle too.
#pragma once

#include <cublas_api.h>

#include "libraries/handles.h"
#include "libraries/host.h"

namespace hostwarp::libraries::cublas {

struct BlasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;

  // These choose among a GPU's kernels. They are kept only to be read back.
  cublasAtomicsMode_t atomicsMode = CUBLAS_ATOMICS_NOT_ALLOWED;
  int smCountTarget = 0;
  cublasEmulationStrategy_t emulationStrategy = CUBLAS_EMULATION_STRATEGY_DEFAULT;

  bool hasDeviceScalars() const { return pointerMode == CUBLAS_POINTER_MODE_DEVICE; }
};

using BlasContexts = Handles<BlasContext, cublasHandle_t, CUBLAS_STATUS_NOT_INITIALIZED>;

inline BlasContext contextOf(cublasHandle_t handle) { return *BlasContexts::get(handle); }

inline void requireSupported(bool condition) { require(condition, CUBLAS_STATUS_NOT_SUPPORTED); }

inline void* allocateOnDevice(size_t bytes) {
  void* memory = nullptr;
  require(HOSTWARP_RUNTIME(cudaMalloc)(&memory, bytes) == cudaSuccess, CUBLAS_STATUS_ALLOC_FAILED);
  return memory;
}

// The release that we stand in for, as in CUBLAS_VERSION.
inline int version() { return cudaMajorVersion() == 12 ? 120901 : CUBLAS_VERSION; }

}  // namespace hostwarp::libraries::cublas
