// The GEMM of tensor_gemm.h through wgmma. Build it for sm_90a, and with -DBYTES for int8.
#include "tensor_gemm.h"

#ifdef BYTES
using Factor = signed char;
#define FORM "m64n128k32.s32.s8.s8"
#define SETTINGS "1"
#else
using Factor = half;
#define FORM "m64n128k16.f32.f16.f16"
#define SETTINGS "1, 1, 1, 0, 0"
#endif

#define SUMS                                                                         \
  "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "          \
  "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, " \
  "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
  "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}"
#define BLOCK(i) "+r"(sums[i][0]), "+r"(sums[i][1]), "+r"(sums[i][2]), "+r"(sums[i][3])
#define FOUR_BLOCKS(i) BLOCK(i), BLOCK(i + 1), BLOCK(i + 2), BLOCK(i + 3)
#define ALL_BLOCKS FOUR_BLOCKS(0), FOUR_BLOCKS(4), FOUR_BLOCKS(8), FOUR_BLOCKS(12)

// Each makes 16 rows of 128 columns.
struct Warp {
  static __device__ int2 cornerOf(int block) { return {8 * block, int(threadIdx.x) / 32 * 16}; }

  static __device__ unsigned long long describe(unsigned start) {
    return (start & 0x3ffff) >> 4 | 64ULL << 32 | 1ULL << 62;
  }

  static __device__ void multiply(unsigned (&sums)[16][4], unsigned left, unsigned right) {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int byte = 0; byte < kRowBytes; byte += 32) {
      asm volatile("wgmma.mma_async.sync.aligned." FORM " " SUMS ", %64, %65, " SETTINGS ";"
                   : ALL_BLOCKS
                   : "l"(describe(left + threadIdx.x / 128 * 64 * kRowBytes + byte)),
                     "l"(describe(right + byte)));
    }
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                 : ALL_BLOCKS
                 :
                 : "memory");
  }
};

void workload(Bench& bench) { timeGemm<Factor, Warp>(bench); }
