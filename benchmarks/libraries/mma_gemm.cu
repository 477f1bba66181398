// The GEMM of tensor_gemm.h through ldmatrix and mma. Build it with -DBYTES for int8.
#include "tensor_gemm.h"

#ifdef BYTES
using Factor = signed char;
#define FORM "m16n8k32.row.col.s32.s8.s8.s32"
#else
using Factor = half;
#define FORM "m16n8k16.row.col.f32.f16.f16.f32"
#endif

// Each makes 64 rows of 32 columns.
struct Warp {
  static __device__ int2 cornerOf(int block) {
    const int warp = threadIdx.x / 32;
    return {warp % 4 * 32 + block % 4 * 8, warp / 4 * 64 + block / 4 * 16};
  }

  static __device__ void load(unsigned (&to)[4], unsigned address) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(address));
  }

  static __device__ void multiply(unsigned (&sums)[16][4], unsigned left, unsigned right) {
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int piece = 0; piece < kPieces; piece += 2) {
      unsigned a[4][4], b[2][4];
#pragma unroll
      for (int i = 0; i < 4; ++i)
        load(a[i], pieceAt(left, cornerOf(4 * i).y + lane % 16, piece + lane / 16));
#pragma unroll
      for (int i = 0; i < 2; ++i)
        load(b[i],
             pieceAt(right, cornerOf(2 * i).x + lane / 16 * 8 + lane % 8, piece + lane / 8 % 2));
#pragma unroll
      for (int i = 0; i < 16; ++i) {
        const unsigned *x = a[i / 4], *y = b[i % 4 / 2] + i % 2 * 2;
        asm("mma.sync.aligned." FORM
            " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+r"(sums[i][0]), "+r"(sums[i][1]), "+r"(sums[i][2]), "+r"(sums[i][3])
            : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]));
      }
    }
  }
};

void workload(Bench& bench) { timeGemm<Factor, Warp>(bench); }
