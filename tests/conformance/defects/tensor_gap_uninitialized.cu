// defect: uninitialized
// libs: -lcuda
// Rows of 64 bytes lie 128 bytes apart under a swizzle of 128, so the tile is not dense.
#include "tensor_maps.h"

__global__ void sum_tile(const __grid_constant__ CUtensorMap map, u32* out) {
  __shared__ alignas(1024) u32 tile[256];
  __shared__ Mbarrier landed;
  if (threadIdx.x == 0) {
    landed.init(1);
    landed.arrive_and_expect(8 * 64);
    load_tile(tile, map, 0, 0, landed);
  }
  __syncthreads();
  landed.wait(0);
  out[threadIdx.x] = 2 * tile[threadIdx.x];  // <- defect
}

int main() {
  DeviceArray<u32> in(8 * 32), out(128);
  sum_tile<<<1, 128>>>(matrix(8, 32, 8, 16, CU_TENSOR_MAP_SWIZZLE_128B).map_of(in), out);
  show("tile", out);
}
