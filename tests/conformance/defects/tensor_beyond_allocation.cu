// defect: out-of-bounds
// libs: -lcuda
// The map has more rows than the allocation, so the copy is not clipped where it should be.
#include "tensor_maps.h"

__global__ void read_tile(const __grid_constant__ CUtensorMap map) {
  __shared__ alignas(128) u32 tile[64];
  __shared__ Mbarrier landed;
  landed.init(1);
  landed.arrive_and_expect(sizeof tile);
  load_tile(tile, map, 0, 0, landed);  // <- defect
  landed.wait(0);
}

int main() {
  DeviceArray<u32> in(7 * 32);
  read_tile<<<1, 1>>>(matrix(8, 32, 8, 8).map_of(in));
  finish();
}
