// flags: -gencode arch=compute_90a,code=[sm_90a,compute_90a]
// defect: missing-wait
// The tile is refilled after a barrier, but before the wait.
#include "defects/warpgroup.h"

__global__ void multiply(float* out) {
  __shared__ __align__(128) u32 tile[kTileWords];
  fill(tile);
  float sums[4] = {};
  START_PRODUCT(sums, tile);
  __syncthreads();
  tile[4 * threadIdx.x] = 0;  // <- defect
  WAIT(sums, 0);
  out[threadIdx.x] = sums[0];
}

int main() { return launch(multiply); }
