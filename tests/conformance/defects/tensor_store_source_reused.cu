// defect: missing-wait
// libs: -lcuda
// The next tile is written while the store of the last one may still be reading it.
#include "tensor_maps.h"

__global__ void write_tiles(const __grid_constant__ CUtensorMap map) {
  __shared__ alignas(128) u32 tile[64];
  for (int n = 0; n < 4; ++n) {
    tile[threadIdx.x] = n;  // <- defect
    fence_for_copies();
    __syncthreads();
    if (threadIdx.x == 0) store_tile(map, 8 * n, 0, tile);
    __syncthreads();
  }
  wait_for_stores();
}

int main() {
  DeviceArray<u32> out(8 * 32);
  write_tiles<<<1, 64>>>(matrix(8, 32, 8, 8).map_of(out));
  show("tiles", out);
}
