// Collectives whose mask names lanes that have exited or never existed, and the layout of WMMA's
// accumulators, which is opaque but which programs rely on.
#include "isa_check.h"

// Lanes whose word is a multiple of 3 exit. The block ends in a warp of 13 threads.
#define AFTER_EXITS(name, expression)              \
  KERNEL(name, 1, 77, 77) {                        \
    const u32 x = in[threadIdx.x];                 \
    [[maybe_unused]] int same;                     \
    if (x % 3 == 0) return;                        \
    out[threadIdx.x] = expression;                 \
  }
AFTER_EXITS("redux.add", __reduce_add_sync(~0u, x))
AFTER_EXITS("redux.min", __reduce_min_sync(~0u, int(x)))
AFTER_EXITS("redux.and", __reduce_and_sync(~0u, x | 0xf0f0f0f0))
AFTER_EXITS("match.any", __match_any_sync(~0u, x % 5))
AFTER_EXITS("match.all", __match_all_sync(~0u, x % 3 > 0, &same))
AFTER_EXITS("vote.uni", __uni_sync(~0u, x % 3) + 2)

__device__ u32 leader() {
  u32 lane;
  asm volatile("{ .reg .pred p; elect.sync %0|p, -1; @p or.b32 %0, %0, 0x100; }" : "=r"(lane));
  return lane;
}
AFTER_EXITS("elect", leader())

// Each element of the matrix is its own index.
#define ACCUMULATOR(shape)                                                                            \
  KERNEL("accumulator of " shape, 1, 32, 256) {                                                       \
    __shared__ __align__(32) u32 tile[256];                                                           \
    for (u32 i = threadIdx.x; i < 256; i += 32) tile[i] = i;                                          \
    __syncwarp();                                                                                     \
    u32* d = out + 8 * threadIdx.x;                                                                   \
    asm volatile("wmma.load.c.sync.aligned.row." shape ".f32 {%0, %1, %2, %3, %4, %5, %6, %7}, [%8];" \
                 : "=r"(d[0]), "=r"(d[1]), "=r"(d[2]), "=r"(d[3]), "=r"(d[4]), "=r"(d[5]), "=r"(d[6]), "=r"(d[7]) \
                 : "l"(tile) : "memory");                                                             \
  }
ACCUMULATOR("m16n16k16")
ACCUMULATOR("m32n8k16")
