// flags: -gencode arch=compute_90a,code=[sm_90a,compute_90a]
// defect: out-of-bounds
// The tile has room for only half the rows.
#include "defects/warpgroup.h"

__global__ void multiply(float* out) {
  __shared__ __align__(128) u32 tile[kTileWords / 2];
  fill(tile, kTileWords / 2);
  float sums[4] = {};
  START_PRODUCT(sums, tile);  // <- defect
  WAIT(sums, 0);
  out[threadIdx.x] = sums[0];
}

int main() { return launch(multiply); }
