#include <cub/block/block_reduce.cuh>

#include "scenario.h"

__global__ void sumBlock(int* out) {
  using Reduce = cub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage storage;
  const int sum = Reduce(storage).Sum(threadIdx.x);  // <- block_smaller_than_declared
  if (threadIdx.x == 0) *out = sum;
}

SCENARIO(block_smaller_than_declared, "uninitialized") {
  sumBlock<<<1, faulty ? 32 : 64>>>(zeros(1));
}
