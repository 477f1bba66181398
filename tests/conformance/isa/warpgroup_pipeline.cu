// flags: -gencode arch=compute_90a,code=[sm_90a,compute_90a]
// wgmma as libraries use it: sums that stay in registers round a loop, groups that overlap, and
// warpgroups that a producer feeds through a ring of buffers.
#include "isa/inexact_operands.h"

constexpr u32 kTileBytes = 64 * 128, kSteps = 7, kStages = 2;

// A tile has 64 rows of 64 halves, with the 128-byte swizzle.
__device__ inline u64 describe(u32 start) { return (start & 0x3ffff) >> 4 | 64ull << 32 | 1ull << 62; }

#define SUMS "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define SUM_OPERANDS(d) "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]), "+f"(d[6]), "+f"(d[7])

__device__ inline void multiply(float (&d)[8], u32 a, u32 b, bool adds) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %10, 0;"
               "wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 " SUMS ", %8, %9, p, 1, 1, 0, 0; }"
               : SUM_OPERANDS(d) : "l"(describe(a)), "l"(describe(b)), "r"(u32(adds)));
}
__device__ inline void multiply(float (&d)[8], const u32 (&a)[4], u32 b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 " SUMS ", {%8, %9, %10, %11}, %12, 1, 1, 1, 1;"
               : SUM_OPERANDS(d) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(describe(b)));
}
__device__ inline void fence() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void commit() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }
template <int Pending> __device__ inline void wait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" : : "n"(Pending) : "memory");
}
__device__ inline void pin(float (&d)[8]) { asm volatile("" : SUM_OPERANDS(d) : : "memory"); }

__device__ inline void await(const u64* barrier, u32 parity) {
  asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @!p bra again; }"
               : : "r"(shared_address(barrier)), "r"(parity) : "memory");
}

__device__ __align__(16) u32 staged[2][kSteps][kTileBytes / 4];

// One thread of each warpgroup frees a buffer for all, since its wait covers the whole warpgroup.
KERNEL("a producer and two consumers", 2, 384, 2 * 256 * 8) {
  __shared__ __align__(1024) u32 ring[kStages][kTileBytes / 4];
  __shared__ u64 full[kStages], empty[kStages];
  for (u32 i = threadIdx.x; i < kSteps * kTileBytes / 4; i += blockDim.x)
    staged[blockIdx.x][i / (kTileBytes / 4)][i % (kTileBytes / 4)] = f16(kA, i);
  if (threadIdx.x < kStages) {
    asm volatile("mbarrier.init.shared.b64 [%0], 1;" : : "r"(shared_address(&full[threadIdx.x])));
    asm volatile("mbarrier.init.shared.b64 [%0], 2;" : : "r"(shared_address(&empty[threadIdx.x])));
  }
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();

  const u32 group = threadIdx.x / 128;
  if (group == 0) {
    for (u32 step = 0; threadIdx.x == 0 && step < kSteps; ++step) {
      const u32 stage = step % kStages, barrier = shared_address(&full[stage]);
      await(&empty[stage], step / kStages % 2 ^ 1);
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" : : "r"(barrier), "r"(kTileBytes) : "memory");
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                   : : "r"(shared_address(ring[stage])), "l"(staged[blockIdx.x][step]), "r"(kTileBytes), "r"(barrier)
                   : "memory");
    }
    return;
  }
  float sums[8];
#pragma unroll 1
  for (u32 step = 0; step < kSteps; ++step) {
    const u32 tile = shared_address(ring[step % kStages]);
    await(&full[step % kStages], step / kStages % 2);
    fence();
    for (u32 k = 0; k < 4; ++k) multiply(sums, tile + 32 * k, tile + 2048 * group + 32 * k, step || k);
    commit();
    wait<1>();
    if (step && threadIdx.x % 128 == 0)
      asm volatile("mbarrier.arrive.shared.b64 _, [%0];" : : "r"(shared_address(&empty[(step - 1) % kStages])) : "memory");
  }
  wait<0>();
  pin(sums);
  for (u32 i = 0; i < 8; ++i) out[(blockIdx.x * 256 + threadIdx.x - 128) * 8 + i] = bits_as<u32>(sums[i]);
}

// As in attention: one product is scaled and rounded, and is the A of another that is still running
// when the next begins.
KERNEL("a product of a product", 2, 256, 2 * 256 * 8) {
  __shared__ __align__(1024) u32 tiles[2][kTileBytes / 4];
  for (u32 i = threadIdx.x; i < kTileBytes / 2; i += blockDim.x) tiles[i % 2][i / 2] = f16(kB, i);
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  const u32 first = shared_address(tiles[threadIdx.x / 128]), second = shared_address(tiles[1]);
  float scores[8] = {}, sums[8] = {};
#pragma unroll 1
  for (u32 step = 0; step < 4; ++step) {
    fence();
    multiply(scores, first + 32 * step, second + 32 * step, false);
    commit();
    wait<0>();
    pin(scores), pin(sums);
    u32 weights[4];
    for (u32 i = 0; i < 4; ++i)
      asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(weights[i]) : "f"(scores[2 * i + 1] / 1024), "f"(scores[2 * i] / 1024));
    for (float& sum : sums) sum *= 0.75f;
    fence();
    multiply(sums, weights, second + 2048 * step);
    commit();
  }
  wait<0>();
  pin(sums);
  for (u32 i = 0; i < 8; ++i) out[(blockIdx.x * 256 + threadIdx.x) * 8 + i] = bits_as<u32>(sums[i]);
}
