// flags: -gencode arch=compute_90a,code=[sm_90a,compute_90a]
// defect: uninitialized
// The last rows of A are never written, and their sums are stored.
#include "defects/warpgroup.h"

__global__ void multiply(float* out) {
  __shared__ __align__(128) u32 tile[kTileWords];
  fill(tile, kTileWords - 64);
  float sums[4] = {};
  START_PRODUCT(sums, tile);  // <- defect
  WAIT(sums, 0);
  out[threadIdx.x] = sums[2];
}

int main() { return launch(multiply); }
