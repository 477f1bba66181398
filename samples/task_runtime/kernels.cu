// The CUDA worker's module. A launch has one thread for each element of a slice.
#include "operations.h"

extern "C" __global__ void twice(Arguments arguments, int* output) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  output[i] = twiceAt(arguments, i);
}

extern "C" __global__ void bitonicStep(Arguments arguments, int* output) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  output[i] = bitonicStepAt(arguments, i);
}
