// With -rdc, the count is that of the linked code, which includes the callee's.
// flags: -rdc=true
// skip: source
// Without a cubin the count is an estimate, which refuses no launch.
#include "../api_check.h"

__device__ __noinline__ void mix(float* data, int rounds) {
  float sums[100];
#pragma unroll
  for (int i = 0; i < 100; ++i) sums[i] = data[i];
#pragma unroll 1
  while (rounds--) {
#pragma unroll
    for (int i = 0; i < 100; ++i) sums[i] += sums[(i + 3) % 100];
  }
#pragma unroll
  for (int i = 0; i < 100; ++i) data[i] = sums[i];
}

static __global__ void caller(float* data, int rounds) {
  if (rounds != 0) mix(data, rounds);
}

int main() {
  for (int threads : {256, 1024}) {
    caller<<<1, threads>>>(nullptr, 0);
    show(as_text(threads) + " threads", cudaGetLastError());
  }
  MUST(cudaDeviceSynchronize());
}
