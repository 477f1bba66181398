// flags: -gencode arch=compute_90a,code=[sm_90a,compute_90a]
// defect: missing-wait
// The wait leaves one group pending, and that is the one whose sums are used.
#include "defects/warpgroup.h"

__global__ void multiply(float* out) {
  __shared__ __align__(128) u32 tile[kTileWords];
  fill(tile);
  float first[4] = {}, second[4] = {};
  START_PRODUCT(first, tile);
  START_PRODUCT(second, tile);
  WAIT(first, 1);
  const float scaled = 3 * first[0];
  out[threadIdx.x] = scaled + second[0];  // <- defect
  WAIT(second, 0);
}

int main() { return launch(multiply); }
