// mma.sync in its remaining shapes and layouts, and with a sparse A.
#include "isa/matrix_operands.h"

MMA("m8n8k4.col.col.f16.f16.f16.f16", D4_A2_B2, exact_f16x2, exact_f16x2, exact_f16x2)
MMA("m8n8k4.row.row.f16.f16.f16.f16", D4_A2_B2, exact_f16x2, exact_f16x2, exact_f16x2)
MMA("m16n8k16.row.col.f32.e5m2.e4m3.f32", D4_A2_B1, exact_e5m2x4, exact_e4m3x4, exact_f32)
MMA("m16n8k32.row.col.satfinite.s32.s8.u8.s32", D4_A4_B2, integers, integers, near_limit_s32)
MMA("m16n8k32.row.col.s32.s4.u4.s32", D4_A2_B1, integers, integers, small_s32)
MMA("m16n8k128.row.col.s32.b1.b1.s32.and.popc", D4_A2_B1, integers, integers, small_s32)
MMA("m16n8k256.row.col.s32.b1.b1.s32.and.popc", D4_A4_B2, integers, integers, small_s32)
MMA_F64("m16n8k8", D4_A4_B2)

// Eight f32 results for each lane.
#define QUAD_PAIRS(layouts, addend, addends, make_c)                                                  \
  KERNEL("mma.m8n8k4" layouts ".f32.f16.f16" addend, 1, 32, 256) {                                    \
    const u32* w = in + 16 * threadIdx.x;                                                             \
    u32* d = out + 8 * threadIdx.x;                                                                   \
    for (int i = 0; i < 8; ++i) d[i] = make_c(w[i]);                                                  \
    asm volatile("mma.sync.aligned.m8n8k4" layouts ".f32.f16.f16" addend                              \
                 " {%0, %1, %2, %3, %4, %5, %6, %7}, {%8, %9}, {%10, %11}, " addends ";"              \
                 : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]), "+r"(d[4]), "+r"(d[5]), "+r"(d[6]), "+r"(d[7]) \
                 : "r"(exact_f16x2(w[8])), "r"(exact_f16x2(w[9])), "r"(exact_f16x2(w[10])), "r"(exact_f16x2(w[11]))); \
  }
QUAD_PAIRS(".row.col", ".f32", "{%0, %1, %2, %3, %4, %5, %6, %7}", exact_f32)
QUAD_PAIRS(".col.row", ".f32", "{%0, %1, %2, %3, %4, %5, %6, %7}", exact_f32)
QUAD_PAIRS(".row.col", ".f16", "{%0, %1, %2, %3}", exact_f16x2)

#define NARROW "{%4, %5}, {%8, %9}"
#define WIDE "{%4, %5, %6, %7}, {%8, %9, %10, %11}"
#define SPARSE(form, factors, selector, make_factor, make_c, make_places)                              \
  KERNEL("mma.sp." form " " #selector, 1, 64, 256) {                                                   \
    const u32* w = in + 16 * threadIdx.x;                                                              \
    u32 f[8];                                                                                          \
    for (int i = 0; i < 8; ++i) f[i] = make_factor(w[4 + i]);                                          \
    uint4 d = {make_c(w[0]), make_c(w[1]), make_c(w[2]), make_c(w[3])};                                \
    asm volatile("mma.sp::ordered_metadata.sync.aligned." form " {%0, %1, %2, %3}, " factors           \
                 ", {%0, %1, %2, %3}, %12, " #selector ";"                                             \
                 : "+r"(d.x), "+r"(d.y), "+r"(d.z), "+r"(d.w)                                          \
                 : "r"(f[0]), "r"(f[1]), "r"(f[2]), "r"(f[3]), "r"(f[4]), "r"(f[5]), "r"(f[6]), "r"(f[7]), \
                   "r"(make_places(w[12])));                                                           \
    reinterpret_cast<uint4*>(out)[threadIdx.x] = d;                                                    \
  }
SPARSE("m16n8k16.row.col.f32.f16.f16.f32", NARROW, 0, exact_f16x2, exact_f32, any_places)
SPARSE("m16n8k16.row.col.f32.bf16.bf16.f32", NARROW, 3, exact_bf16x2, exact_f32, any_places)
SPARSE("m16n8k32.row.col.f32.f16.f16.f32", WIDE, 1, exact_f16x2, exact_f32, any_places)
SPARSE("m16n8k8.row.col.f32.tf32.tf32.f32", NARROW, 2, exact_f32, exact_f32, paired_places)
SPARSE("m16n8k16.row.col.f32.tf32.tf32.f32", WIDE, 0, exact_f32, exact_f32, paired_places)
SPARSE("m16n8k32.row.col.s32.s8.u8.s32", NARROW, 1, integers, small_s32, any_places)
SPARSE("m16n8k64.row.col.s32.s8.s8.s32", WIDE, 0, integers, small_s32, any_places)
SPARSE("m16n8k64.row.col.s32.s4.s4.s32", NARROW, 0, integers, small_s32, any_places)
SPARSE("m16n8k128.row.col.s32.u4.s4.s32", WIDE, 0, integers, small_s32, any_places)
SPARSE("m16n8k64.row.col.f32.e4m3.e4m3.f32", WIDE, 0, exact_e4m3x4, exact_f32, any_places)

// WMMA on elements narrower than a byte, straight from global memory with the default stride.
#define SUB_BYTE(shape, type, operation)                                                               \
  KERNEL("wmma " shape " " type, 1, 32, 64) {                                                          \
    asm volatile("{ .reg .b32 a, b, c<2>;"                                                             \
                 "wmma.load.a.sync.aligned.row." shape ".global." type " {a}, [%1];"                   \
                 "wmma.load.b.sync.aligned.col." shape "." type " {b}, [%1+1024], 256;"                \
                 "wmma.load.c.sync.aligned.col." shape ".s32 {c0, c1}, [%1+4096];"                     \
                 "wmma.mma" operation ".sync.aligned.row.col." shape ".s32." type "." type ".s32"      \
                 " {c0, c1}, {a}, {b}, {c0, c1};"                                                      \
                 "wmma.store.d.sync.aligned.row." shape ".s32 [%0], {c0, c1}; }"                       \
                 : : "l"(out), "l"(in) : "memory");                                                    \
  }
SUB_BYTE("m8n8k32", "s4", "")
SUB_BYTE("m8n8k128", "b1", ".and.popc")
