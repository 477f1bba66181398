#include "scale.h"

static __managed__ int total;

__global__ void addScaled() { atomicAdd(&total, scaled(threadIdx.x)); }

int sumOfScaled(int count) {
  addScaled<<<1, count>>>();
  return cudaDeviceSynchronize() == cudaSuccess ? total : -1;
}
