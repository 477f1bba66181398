// Corners of the device's headers, built with --use_fast_math. A toolkit's headers give the same.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>

#include <cassert>

namespace cg = cooperative_groups;

__global__ void groups() {
  assert(cg::this_thread().meta_group_rank() == 0 && cg::this_thread().meta_group_size() == 1);

  // A coalesced group that is a whole warp behaves as a tile does.
  const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::coalesced_group whole = cg::labeled_partition(tile, 0);
  const unsigned thread = threadIdx.x;
  assert(whole.shfl(thread, 33) == tile.shfl(thread, 1));
  assert(whole.shfl_up(thread, 33) == tile.shfl_up(thread, 1));
  assert(whole.shfl_down(thread, 33) == tile.shfl_down(thread, 1));
  const auto inOrder = [](unsigned a, unsigned b) { return 3 * a + b; };
  assert(cg::reduce(whole, thread, inOrder) == cg::reduce(tile, thread, inOrder));
}

// Flushing subnormal floats leaves bfloat16 alone.
__global__ void subnormals(unsigned short three, unsigned short five) {
  const nv_bfloat16 low = __ushort_as_bfloat16(three), high = __ushort_as_bfloat16(five);
  assert(low < high && low != high && __hneg(high) < __hneg(low));
  assert(__bfloat16_as_ushort(__hmin(low, high)) == 3);
  assert(__bfloat16_as_ushort(__hmax(low, high)) == 5);
  assert(__bfloat16_as_ushort(__hadd_sat(low, high)) == 8);
  assert(__bfloat16_as_ushort(__hfma_relu(low, CUDART_ONE_BF16, high)) == 8);
}

int main() {
  groups<<<1, 64>>>();
  subnormals<<<1, 1>>>(3, 5);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
