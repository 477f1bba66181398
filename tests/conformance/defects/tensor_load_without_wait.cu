// defect: missing-wait
// libs: -lcuda
// __syncthreads() does not wait for a tensor copy.
#include "tensor_maps.h"

__global__ void read_tile(const __grid_constant__ CUtensorMap map, u32* out) {
  __shared__ alignas(128) u32 tile[64];
  __shared__ Mbarrier landed;
  if (threadIdx.x == 0) {
    landed.init(1);
    landed.arrive_and_expect(sizeof tile);
    load_tile(tile, map, 0, 0, landed);
  }
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x];  // <- defect
  landed.wait(0);
}

int main() {
  DeviceArray<u32> in(8 * 32), out(64);
  read_tile<<<1, 64>>>(matrix(8, 32, 8, 8).map_of(in), out);
  show("tile", out);
}
