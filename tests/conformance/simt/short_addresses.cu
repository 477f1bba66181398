// An address in the shared, local or constant space fits in 32 bits.
#include "simt_check.h"

__constant__ int squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};

__global__ void keep_in_words(int step, volatile u32* words, int* out) {
  __shared__ int tile[32];
  int own[8];
  const int lane = threadIdx.x;
  for (int i = 0; i < 8; ++i) own[i] = 100 * lane + i * step;
  tile[lane] = -lane;
  __syncthreads();
  const size_t addresses[] = {__cvta_generic_to_shared(&tile[31 - lane]), __cvta_generic_to_local(&own[lane % 7]),
                              __cvta_generic_to_constant(&squares[lane % 7])};
  words += 3 * lane, out += 6 * lane;
  for (int i = 0; i < 3; ++i) words[i] = addresses[i];
  out[0] = (addresses[0] | addresses[1] | addresses[2]) >> 32;
  out[1] = *static_cast<int*>(__cvta_shared_to_generic(words[0]));
  out[2] = *static_cast<int*>(__cvta_local_to_generic(words[1] + 4));
  out[3] = *static_cast<int*>(__cvta_constant_to_generic(words[2] + 4));
  asm volatile("ld.local.u32 %0, [%1];" : "=r"(out[4]) : "l"(u64{words[1]}) : "memory");
  asm volatile("ld.const.u32 %0, [%1];" : "=r"(out[5]) : "l"(u64{words[2]}));
}

int main() {
  DeviceArray<u32> words(3 * 32);
  DeviceArray<int> out(6 * 32);
  keep_in_words<<<1, 32>>>(3, words, out);
  show("first lanes", out.host(24));
  show("all", out);
}
