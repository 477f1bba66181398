// Without recursion, the stack limit does not bound a function's arrays, and calls reuse them.
#include "simt_check.h"

template <int kWords, int kUnrolled>
__device__ __noinline__ u32 churn(u32 seed) {
  u32 words[kWords];
#pragma unroll kUnrolled
  for (int i = 0; i < kWords; ++i) words[i] = seed = scramble(seed) + i;
  return words[seed % kWords] ^ words[seed / 7 % kWords];
}

template <int kCalls, int kWords, int kUnrolled>
__global__ void call_often(u32* out) {
  u32 value = threadIdx.x;
#pragma unroll
  for (int i = 0; i < kCalls; ++i) value = churn<kWords, kUnrolled>(value + i);
  out[threadIdx.x] = value;
}

int main() {
  DeviceArray<u32> out(4);
  call_often<40, 768, 128><<<1, 4>>>(out);
  show("a long function with 3 KiB", out);
  call_often<48, 4096, 1><<<1, 4>>>(out);
  show("a short function with 16 KiB", out);
}
