// The bits of inexact sums of mma and wmma, for ordinary and extreme operands.
#include "isa/inexact_operands.h"

#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define D8 "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define A2 "{%8, %9}"
#define A4 "{%8, %9, %10, %11}"
#define B1 "{%12}"
#define B2 "{%12, %13}"
#define B4 "{%12, %13, %14, %15}"

// Each warp has a block. Thread t writes eight words, of which D has the first few.
#define SUMS(form, operands, make_a, make_b, make_c, make_places)                                                 \
  KERNEL(form, 3 * kMixes, 32, 3 * kMixes * 256) {                                                                \
    u32 d[8], f[8];                                                                                               \
    const u32 first = 32 * threadIdx.x;                                                                           \
    _Pragma("unroll 1") for (int i = 0; i < 8; ++i) {                                                             \
      d[i] = make_c(kC, first + i);                                                                               \
      f[i] = i < 4 ? make_a(kA, first + 8 + i) : make_b(kB, first + 8 + i);                                       \
    }                                                                                                             \
    asm volatile(form " " operands ";"                                                                            \
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]), "+r"(d[4]), "+r"(d[5]), "+r"(d[6]), "+r"(d[7]) \
                 : "r"(f[0]), "r"(f[1]), "r"(f[2]), "r"(f[3]), "r"(f[4]), "r"(f[5]), "r"(f[6]), "r"(f[7]),        \
                   "r"(make_places(drawn(8 * (first + 16)))));                                                    \
    for (int i = 0; i < 8; ++i) out[256 * blockIdx.x + 8 * threadIdx.x + i] = d[i];                               \
  }
#define TYPES(d, a, b) "." #d "." #a "." #b "." #d
#define DENSE(shape, d, a, b, D, A, B) \
  SUMS("mma.sync.aligned." shape ".row.col" TYPES(d, a, b), D ", " A ", " B ", " D, a, b, d, any_places)
#define SPARSE(shape, d, a, b, D, A, B, places) \
  SUMS("mma.sp::ordered_metadata.sync.aligned." shape ".row.col" TYPES(d, a, b), D ", " A ", " B ", " D ", %16, 0", a, b, d, places)

DENSE("m16n8k16", f32, f16, f16, D4, A4, B2)
DENSE("m16n8k8", f32, f16, f16, D4, A2, B1)
DENSE("m16n8k16", f16, f16, f16, D2, A4, B2)
DENSE("m16n8k8", f16, f16, f16, D2, A2, B1)
DENSE("m16n8k16", f32, bf16, bf16, D4, A4, B2)
DENSE("m16n8k8", f32, bf16, bf16, D4, A2, B1)
DENSE("m16n8k8", f32, tf32, tf32, D4, A4, B2)
DENSE("m16n8k4", f32, tf32, tf32, D4, A2, B1)
DENSE("m16n8k32", f32, e4m3, e4m3, D4, A4, B2)
DENSE("m16n8k32", f32, e5m2, e5m2, D4, A4, B2)
DENSE("m16n8k16", f32, e5m2, e4m3, D4, A2, B1)
DENSE("m16n8k32", f16, e4m3, e5m2, D2, A4, B2)
DENSE("m16n8k16", f16, e4m3, e4m3, D2, A2, B1)
DENSE("m8n8k4", f32, f16, f16, D8, A2, B2)
DENSE("m8n8k4", f16, f16, f16, D4, A2, B2)

SPARSE("m16n8k32", f32, f16, f16, D4, A4, B4, any_places)
SPARSE("m16n8k16", f32, f16, f16, D4, A2, B2, any_places)
SPARSE("m16n8k32", f16, f16, f16, D2, A4, B4, any_places)
SPARSE("m16n8k32", f32, bf16, bf16, D4, A4, B4, any_places)
SPARSE("m16n8k16", f32, tf32, tf32, D4, A4, B4, paired_places)
SPARSE("m16n8k8", f32, tf32, tf32, D4, A2, B2, paired_places)
SPARSE("m16n8k64", f32, e4m3, e5m2, D4, A4, B4, any_places)

// WMMA's layouts are opaque, so its matrices go through memory. All have rows of 32 registers.
#define EIGHT(r) "{" #r "0, " #r "1, " #r "2, " #r "3, " #r "4, " #r "5, " #r "6, " #r "7}"
#define FOUR(r) "{" #r "0, " #r "1, " #r "2, " #r "3}"
#define TWO(r) "{" #r "0, " #r "1}"
#define STRIDE_f16 ", 64;"
#define STRIDE_bf16 ", 64;"
#define STRIDE_tf32 ", 32;"
#define STRIDE_f32 ", 32;"
#define WMMA(a_layout, b_layout, shape, types, factor, addend, sum, A, B, C, D)                           \
  KERNEL("wmma" a_layout b_layout shape types, 2 * kMixes, 32, 2 * kMixes * 1024) {                       \
    __shared__ __align__(32) u32 tiles[3 * 1024];                                                         \
    _Pragma("unroll 1") for (u32 i = threadIdx.x; i < 3 * 1024; i += 32)                                  \
      tiles[i] = i < 2048 ? factor(Role(i / 1024), i) : addend(kC, i);                                    \
    __syncwarp();                                                                                         \
    asm volatile("{ .reg .b32 a<8>, b<8>, c<8>, d<8>;"                                                    \
                 "wmma.load.a.sync.aligned" a_layout shape ".shared." #factor " " A(a) ", [%1]" STRIDE_##factor \
                 "wmma.load.b.sync.aligned" b_layout shape ".shared." #factor " " B(b) ", [%1+4096]" STRIDE_##factor \
                 "wmma.load.c.sync.aligned.row" shape ".shared." #addend " " C(c) ", [%1+8192]" STRIDE_##addend \
                 "wmma.mma.sync.aligned" a_layout b_layout shape types " " D(d) ", " A(a) ", " B(b) ", " C(c) ";" \
                 "wmma.store.d.sync.aligned.row" shape "." #sum " [%0], " D(d) STRIDE_##sum "}"           \
                 : : "l"(out + 1024 * blockIdx.x), "r"(shared_address(tiles)) : "memory");                \
  }
WMMA(".row", ".col", ".m16n16k16", ".f32.f32", f16, f32, f32, EIGHT, EIGHT, EIGHT, EIGHT)
WMMA(".col", ".row", ".m32n8k16", ".f16.f16", f16, f16, f16, EIGHT, EIGHT, FOUR, FOUR)
WMMA(".row", ".row", ".m8n32k16", ".f32.f16", f16, f16, f32, EIGHT, EIGHT, FOUR, EIGHT)
WMMA(".col", ".col", ".m16n16k16", ".f16.f32", f16, f32, f16, EIGHT, EIGHT, EIGHT, FOUR)
WMMA(".col", ".row", ".m8n32k16", ".f32.bf16.bf16.f32", bf16, f32, f32, TWO, EIGHT, EIGHT, EIGHT)
WMMA(".row", ".col", ".m16n16k8", ".f32.tf32.tf32.f32", tf32, f32, f32, FOUR, FOUR, EIGHT, EIGHT)
WMMA(".col", ".row", ".m16n16k8", ".f32.tf32.tf32.f32", tf32, f32, f32, FOUR, FOUR, EIGHT, EIGHT)

// The sums of f64 are fused multiply-adds, whose order shows.
#define DOUBLES(form, operands)                                                                          \
  KERNEL(form, 4, 32, 1024) {                                                                            \
    double v[16];                                                                                        \
    for (u32 i = 0; i < 16; ++i) {                                                                       \
      const u32 place = 32 * threadIdx.x + 2 * i;                                                        \
      v[i] = bits_as<double>(join((drawn(place) & 0x803fffff) | 0x40000000, drawn(place + 1)));          \
    }                                                                                                    \
    asm volatile(form " " operands ";"                                                                   \
                 : "+d"(v[0]), "+d"(v[1]), "+d"(v[2]), "+d"(v[3])                                        \
                 : "d"(v[4]), "d"(v[5]), "d"(v[6]), "d"(v[7]), "d"(v[8]), "d"(v[9]), "d"(v[10]), "d"(v[11]), \
                   "d"(v[12]), "d"(v[13]), "d"(v[14]), "d"(v[15]));                                      \
    for (int i = 0; i < 4; ++i) reinterpret_cast<double*>(out)[128 * blockIdx.x + 4 * threadIdx.x + i] = v[i]; \
  }
DOUBLES("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64", D2 ", {%4}, " B1 ", " D2)
DOUBLES("mma.sync.aligned.m8n8k4.row.col.rz.f64.f64.f64.f64", D2 ", {%4}, " B1 ", " D2)
DOUBLES("mma.sync.aligned.m16n8k4.row.col.rm.f64.f64.f64.f64", D4 ", {%4, %5}, " B1 ", " D4)
DOUBLES("mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64", D4 ", {%4, %5, %6, %7, %8, %9, %10, %11}, " B4 ", " D4)
