// Operations that are valid only under their guard, whose results steer branches, loops and addresses.
#include "simt_check.h"

__global__ void repeat_by_digit(u32* out) {
  const u32 lane = threadIdx.x % 32;
  if (lane >= 8) return;
  out[threadIdx.x] = 100;
  for (u32 left = 0x31415926u >> 4 * lane & 15; left > 0; --left) atomicAdd(&out[threadIdx.x], left);
}

__global__ void branch_on_lowest_bit(u32* out) {
  const u32 lane = threadIdx.x % 32;
  if (lane == 0) return;
  out[threadIdx.x] = 1;
  if ((__ffs(lane) & 7) > 1) atomicAdd(&out[threadIdx.x], lane);
  else out[64 + threadIdx.x] = 5;
}

__global__ void index_by_highest_bit(u32* out) {
  const u32 lane = threadIdx.x % 32;
  if (lane > 2) {
    out[threadIdx.x] = 2;
    if (__clz(lane - 2) & 1) atomicAdd(&out[64 + 31 - __clz(lane - 2)], 1);
  }
}

__global__ void wide_masks(u32* out) {
  const u32 bit = 5 * (threadIdx.x % 32);
  if (bit < 64) {
    out[threadIdx.x] = 3;
    if (0x0123456789abcdefull << bit >> 63) atomicAdd(&out[threadIdx.x], bit);
  }
}

__global__ void convert_in_range(u32* out) {
  const u32 lane = threadIdx.x % 32;
  if (lane < 6) {
    out[threadIdx.x] = 4;
    for (int left = int(lane * 4e8f) % 7; left > 0; --left) atomicAdd(&out[threadIdx.x], 1);
  }
}

int main() {
  for (auto kernel : {repeat_by_digit, branch_on_lowest_bit, index_by_highest_bit, wide_masks, convert_in_range}) {
    for (int threads : {64, 20}) {
      DeviceArray<u32> out(128);
      kernel<<<1, threads>>>(out);
      show("first lanes", out.host(16));
      show("  all", out);
    }
  }
}
