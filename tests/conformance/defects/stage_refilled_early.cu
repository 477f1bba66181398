// defect: race
// libs: -lcuda
// The consumer frees its stage before it has read it, so the next tile may land there meanwhile.
#include "tensor_maps.h"

__global__ void sum_tiles(const __grid_constant__ CUtensorMap map, u32* out) {
  __shared__ alignas(128) u32 tile[32];
  __shared__ Mbarrier full, empty;
  if (threadIdx.x == 0) full.init(1), empty.init(32);
  __syncthreads();
  u32 sum = 0;
  for (int n = 0; n < 4; ++n) {
    if (threadIdx.x == 32) {
      empty.wait(~n & 1);
      full.arrive_and_expect(sizeof tile);
      load_tile(tile, map, 0, n, full);
    } else if (threadIdx.x < 32) {
      full.wait(n & 1);
      empty.arrive();
      sum += tile[threadIdx.x];  // <- defect
    }
  }
  out[threadIdx.x] = sum;
}

int main() {
  DeviceArray<u32> in(4 * 32), out(64);
  sum_tiles<<<1, 64>>>(matrix(4, 32, 1, 32).map_of(in), out);
  show("sums", out);
}
