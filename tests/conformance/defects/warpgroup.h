// One small wgmma, for the cases that misuse it.
#pragma once

#include "simt_check.h"

constexpr int kWarpgroup = 128, kTileWords = 512;  // 64 rows of 16 halves. B is its first 8 rows.
constexpr u32 kOnes = 0x3c003c00;

__device__ __forceinline__ void fill(u32* tile, int words = kTileWords) {
  for (int i = threadIdx.x; i < words; i += kWarpgroup) tile[i] = kOnes;
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
}

// A macro, so that a finding names the line of the case.
#define START_PRODUCT(sums, tile)                                                                                \
  asm volatile("wgmma.fence.sync.aligned;"                                                                       \
               "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;"      \
               "wgmma.commit_group.sync.aligned;"                                                                \
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                                      \
               : "l"((__cvta_generic_to_shared(tile) & 0x3ffff) >> 4 | 8 << 16 | 16ull << 32) : "memory")
#define WAIT(sums, pending)                                 \
  asm volatile("wgmma.wait_group.sync.aligned " #pending ";" \
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3]) : : "memory")

inline int launch(void (*kernel)(float*)) {
  DeviceArray<float> out(kWarpgroup);
  kernel<<<1, kWarpgroup>>>(out);
  show("out", out);
  return 0;
}
