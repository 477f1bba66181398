#include "scenario.h"

__global__ void idle() {}

__global__ void describe(cudaFuncAttributes* attributes) {
  cudaFuncGetAttributes(attributes, reinterpret_cast<const void*>(idle));
}

__global__ void judge(const cudaFuncAttributes* attributes, int* out) {
  if (attributes->maxThreadsPerBlock > 32) atomicAdd(out, 1);  // <- attributes_never_asked_for
}

SCENARIO(attributes_never_asked_for, "uninitialized") {
  auto* attributes = undefined<cudaFuncAttributes>(1);
  if (!faulty) describe<<<1, 1>>>(attributes);
  judge<<<1, 1>>>(attributes, zeros(1));
}
