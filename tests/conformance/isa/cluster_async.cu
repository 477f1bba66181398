// Asynchronous stores and copies into other blocks of a cluster, and the widest atomics.
#define ISA_SAMPLES 1024
#include "isa_check.h"

constexpr u32 kBlocks = 4, kThreads = 32, kBytes = 16 * kThreads;

__device__ u32 in_block(u32 address, u32 rank) {
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
  return address;
}
__device__ void sync_cluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" : : : "memory"); }

// Each block expects `bytes` in its tile, which starts as its own input; `send` must deliver them.
template <class Send>
__global__ void __cluster_dims__(kBlocks) exchange(const u32* in, u32* out) {
  __shared__ uint4 tile[kThreads], own[kThreads];
  __shared__ u64 word;
  const u32 barrier = shared_address(&word), i = blockIdx.x * kThreads + threadIdx.x;
  tile[threadIdx.x] = own[threadIdx.x] = reinterpret_cast<const uint4*>(in)[i];
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], 1; mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                 "fence.mbarrier_init.release.cluster;" : : "r"(barrier), "r"(Send::bytes) : "memory");
  asm volatile("fence.proxy.async;" : : : "memory");
  sync_cluster();
  Send::run(in, shared_address(tile), shared_address(own), barrier, (blockIdx.x + 1) % kBlocks);
  const bool arrived = wait_for_phase(barrier, 0);
  sync_cluster();
  if (arrived) reinterpret_cast<uint4*>(out)[i] = tile[threadIdx.x];
}

#define EXCHANGE(id, name, expected)                                                                  \
  struct id {                                                                                         \
    static constexpr u32 bytes = expected;                                                            \
    static __device__ void run(const u32* in, u32 tile, u32 own, u32 barrier, u32 next);              \
  };                                                                                                  \
  static isa::KernelVariant id##_entry(name, exchange<id>, kBlocks, kThreads, kBlocks * kBytes / 4);  \
  __device__ void id::run(const u32* in, u32 tile, u32 own, u32 barrier, u32 next)
#define COMPLETE ".mbarrier::complete_tx::bytes"

EXCHANGE(Store, "st.async.v2", kBytes / 2) {
  asm volatile("st.async.weak.shared::cluster" COMPLETE ".v2.b32 [%0], {%1, %2}, [%3];"
               : : "r"(in_block(tile + 16 * threadIdx.x, next)), "r"(blockIdx.x), "r"(threadIdx.x),
                   "r"(in_block(barrier, next)) : "memory");
}
EXCHANGE(Reduce, "red.async.add", kBytes / 4) {
  asm volatile("red.async.relaxed.cluster.shared::cluster" COMPLETE ".add.u32 [%0], %1, [%2];"
               : : "r"(in_block(tile + threadIdx.x / 2 * 4, next)), "r"(in[threadIdx.x]),
                   "r"(in_block(barrier, next)) : "memory");
}
#define BULK(id, op)                                                                                   \
  EXCHANGE(id, op, 256) {                                                                              \
    if (threadIdx.x == 3)                                                                              \
      asm volatile(op " [%0], [%1+32], 256, [%2];"                                                     \
                   : : "r"(in_block(tile, next)), "r"(own), "r"(in_block(barrier, next)) : "memory");  \
  }
BULK(Copy, "cp.async.bulk.shared::cluster.shared::cta" COMPLETE)
BULK(Combine, "cp.reduce.async.bulk.shared::cluster.shared::cta" COMPLETE ".max.s32")
EXCHANGE(Multicast, "cp.async.bulk.multicast", 128) {
  if (threadIdx.x == 0 && blockIdx.x < 2)
    asm volatile("cp.async.bulk.shared::cluster.global" COMPLETE ".multicast::cluster [%0], [%1], 128, [%2], %3;"
                 : : "r"(tile), "l"(in + 1024 * (blockIdx.x + 1)), "r"(barrier), "h"(u16(5 << blockIdx.x)) : "memory");
}

// Bits 0 to 3 say which spaces hold a generic address in the next block, and the rest whose it is.
__global__ void __cluster_dims__(kBlocks) describe_neighbour(const u32*, u32* out) {
  __shared__ u32 word;
  asm volatile("{ .reg .u64 a; .reg .pred p; mapa.u64 a, %1, %2; getctarank.u64 %0, a; shl.b32 %0, %0, 4;"
               "isspacep.shared::cta p, a; @p or.b32 %0, %0, 1; isspacep.shared::cluster p, a; @p or.b32 %0, %0, 2;"
               "isspacep.shared::cluster p, %1; @p or.b32 %0, %0, 4; isspacep.global p, a; @p or.b32 %0, %0, 8; }"
               : "=&r"(out[blockIdx.x]) : "l"(&word), "r"((blockIdx.x + 1) % kBlocks));
}
static isa::KernelVariant neighbour_entry("mapa, getctarank and isspacep", describe_neighbour, kBlocks, 1, kBlocks);

// The second element of a vector of two, once it has been updated.
#define VECTOR(op, K)                                                                                  \
  VARIANT(op, K, K, K) {                                                                               \
    const Cell<A> cell = global_cell<A>();                                                             \
    cell.pointer[0] = cell.pointer[1] = a;                                                             \
    asm volatile(op " [%0], {%1, %2};" : : "l"(cell.address), REG(K)(a), REG(K)(b) : "memory");        \
    return cell.pointer[1];                                                                            \
  }
VECTOR("red.global.add.noftz.v2.f16", F16)
VECTOR("red.global.min.noftz.v2.f16x2", F16x2)
VECTOR("red.global.max.noftz.v2.bf16", BF16)
VECTOR("red.global.add.v2.f32", F32)

VARIANT("atom.exch.b128", I64, I64, I64) {
  const Cell<u64> cell = shared_cell<u64>();
  cell.pointer[0] = a, cell.pointer[1] = b;
  u64 low, high;
  asm volatile("{ .reg .b128 q; mov.b128 q, {%4, %3}; atom.shared.exch.b128 q, [%2], q; mov.b128 {%0, %1}, q; }"
               : "=l"(low), "=l"(high) : "l"(cell.address), "l"(a), "l"(b) : "memory");
  return 3 * low + 5 * high + 7 * cell.pointer[0] + 11 * cell.pointer[1];
}

#define BULK_REDUCE(op, mask)                                                                          \
  KERNEL("cp.reduce.async.bulk" op, 1, 64, 64) {                                                       \
    __shared__ __align__(16) u32 tile[64];                                                             \
    tile[threadIdx.x] = in[threadIdx.x] & mask;                                                        \
    out[threadIdx.x] = in[64 + threadIdx.x] & mask;                                                    \
    asm volatile("fence.acq_rel.gpu; fence.proxy.async;" : : : "memory");                              \
    __syncthreads();                                                                                   \
    if (threadIdx.x == 0)                                                                              \
      asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group" op " [%0], [%1], 256;"         \
                   "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"                           \
                   : : "l"(out), "r"(shared_address(tile)) : "memory");                                \
  }
BULK_REDUCE(".add.noftz.f16", 0xbfffbfff)
BULK_REDUCE(".max.bf16", 0xbfffbfff)
BULK_REDUCE(".add.f64", 0x83ffffff)
BULK_REDUCE(".add.f32", 0x80ffffff)
BULK_REDUCE(".dec.u32", 3)
BULK_REDUCE(".xor.b64", ~0u)
