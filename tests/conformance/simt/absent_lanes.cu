// skip: check
// Shuffles from lanes that take no part. CUDA leaves the result open, but the GPU gives 0.
#include "simt_check.h"

__device__ int butterfly(int value) {
  for (int bit = 1; bit < 32; bit *= 2) value += __shfl_xor_sync(kFullWarp, value, bit);
  return value;
}

__global__ void read_absent(const int* in, int staying, int source, int* out) {
  const int thread = threadIdx.x;
  const int value = in[thread];
  if (thread >= staying) return;
  int* own = out + 5 * thread;
  own[0] = butterfly(value);
  own[1] = __shfl_down_sync(kFullWarp, value, 3);
  own[2] = __shfl_sync(kFullWarp, value, source);
  own[3] = __shfl_sync(kFullWarp, value, value % 32);
  // The assembler removes a shuffle of what all threads have.
  own[4] = __shfl_down_sync(kFullWarp, source + 1, 4) + __shfl_down_sync(kFullWarp, 1000, 8);
}

__global__ void read_other_branch(const int* in, int* out) {
  const int value = in[threadIdx.x];
  if (threadIdx.x < 12) out[threadIdx.x] = __shfl_down_sync(0xfff, value, 4);
  __syncwarp();
  out[32 + threadIdx.x] = value;
}

int main() {
  DeviceArray<int> in(values_of<int>(64, [](u32 i) { return 7 * i + 1; }));
  const int shapes[][2] = {{1, 1}, {4, 4}, {8, 8}, {64, 37}, {16, 16}, {19, 19}, {32, 6}, {8, 8}};
  for (const auto& [threads, staying] : shapes) {
    DeviceArray<int> out(5 * 64);
    read_absent<<<1, threads>>>(in, staying, 9, out);
    std::printf("%d of %d threads, ", staying, threads);
    show("first thread", out.host(5));
    show("  all", out);
  }
  DeviceArray<int> out(64);
  read_other_branch<<<1, 32>>>(in, out);
  show("across a branch", out.host(12));
}
