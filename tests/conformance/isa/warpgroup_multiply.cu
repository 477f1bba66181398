// flags: -gencode arch=compute_90a,code=[sm_90a,compute_90a]
// wgmma in each type, with each swizzle, transposed, negated, sparse, and with A in registers.
#include "isa/inexact_operands.h"

constexpr u32 kBytesOfA = 10 * 1024, kBytesOfB = 36 * 1024;

__device__ inline u64 describe(u32 start, u32 leading, u32 stride, u32 swizzle, u32 base = 0) {
  return (start & 0x3ffff) >> 4 | leading >> 4 << 16 | u64(stride >> 4) << 32 | u64(base) << 49 | u64(swizzle) << 62;
}

// As libraries lay out their tiles. The block chooses the swizzle, and where along k to start.
__device__ u64 usual(u32 start, bool transposed, bool sparse) {
  const u32 swizzle = blockIdx.x % 4, row = swizzle ? 256 >> swizzle : 16;
  if (!swizzle) return describe(start, 128, 512, 0);
  if (transposed) return describe(start, 32 * row, 8 * row, swizzle);
  if (sparse && row == 32) return describe(start, 256, 512, swizzle);
  return describe(start + blockIdx.x / 4 * (sparse ? 64 : 32) % row, 16, 8 * row, swizzle);
}

// Any offsets, and a swizzle pattern that starts at any row.
__device__ u64 odd(u32 start, bool, bool) {
  const u32 word = drawn(0xffff0 + start / 8192);
  return describe(start + word % 64 * 16, (word >> 6) % 64 * 16, (word >> 12) % 64 * 16, blockIdx.x % 4, word >> 29);
}

// So many registers, each in turn given to `each`, with `comma` between them.
#define R2(each, comma, r) each(r##a) comma each(r##b)
#define R4(each, comma, r) R2(each, comma, r##a) comma R2(each, comma, r##b)
#define R8(each, comma, r) R4(each, comma, r##a) comma R4(each, comma, r##b)
#define R16(each, comma, r) R8(each, comma, r##a) comma R8(each, comma, r##b)
#define R32(each, comma, r) R16(each, comma, r##a) comma R16(each, comma, r##b)
#define R64(each, comma, r) R32(each, comma, r##a) comma R32(each, comma, r##b)
#define R128(each, comma, r) R64(each, comma, r##a) comma R64(each, comma, r##b)
#define R6(each, comma, r) R4(each, comma, r##a) comma R2(each, comma, r##c)
#define R12(each, comma, r) R8(each, comma, r##a) comma R4(each, comma, r##c)
#define NAME(r) #r
#define LOAD(r) "ld.global.b32 " #r ", [at]; add.u64 at, at, 512;"
#define STORE(r) "st.global.b32 [at], " #r "; add.u64 at, at, 512;"

#define SHARED "%1"
#define HELD "{%3, %4, %5, %6}"

// Register r of thread t is word 128 r + t of its block's part of out[], both before and after.
#define PRODUCT(form, count, a_operand, tail, make_a, make_b, make_c, layout, a_transposed, b_transposed, sparse, places) \
  KERNEL(form " " a_operand tail " " #layout, 2 * kMixes, 128, 2 * kMixes * 128 * count) {                      \
    __shared__ __align__(1024) u32 tiles[(kBytesOfA + kBytesOfB) / 4];                                          \
    constexpr u32 kUsed = count == 128 ? kBytesOfA + kBytesOfB : 2 * kBytesOfA;                                 \
    _Pragma("unroll 1") for (u32 i = threadIdx.x; i < kUsed / 4; i += 128)                                      \
      tiles[i] = i < kBytesOfA / 4 ? make_a(kA, i) : make_b(kB, i);                                             \
    u32* sums = out + blockIdx.x * 128 * count + threadIdx.x;                                                   \
    _Pragma("unroll 1") for (u32 i = 0; i < count; ++i) sums[128 * i] = make_c(kC, 16384 + 128 * i + threadIdx.x); \
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");                                                \
    __syncthreads();                                                                                            \
    const uint4 a = reinterpret_cast<const uint4*>(tiles)[threadIdx.x];                                         \
    const u32 start = shared_address(tiles);                                                                    \
    asm volatile("{ .reg .b32 " R##count(NAME, ", ", d) "; .reg .u64 at; .reg .pred adds;"                      \
                 "setp.ne.u32 adds, %8, 0; cvta.to.global.u64 at, %0;" R##count(LOAD, , d)                      \
                 "wgmma.fence.sync.aligned;"                                                                    \
                 "wgmma.mma_async" form " {" R##count(NAME, ", ", d) "}, " a_operand ", %2" tail ";"            \
                 "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"                            \
                 "cvta.to.global.u64 at, %0;" R##count(STORE, , d) "}"                                          \
                 : : "l"(sums), "l"(layout(start, a_transposed, false)),                                        \
                   "l"(layout(start + kBytesOfA, b_transposed, sparse)), "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), \
                   "r"(places(drawn(0xfff00 + threadIdx.x))), "r"(u32(blockIdx.x < kMixes || blockIdx.x % 3))   \
                 : "memory");                                                                                   \
  }
#define DENSE(form, count, a_operand, tail, ...) \
  PRODUCT(".sync.aligned." form, count, a_operand, ", adds" tail, __VA_ARGS__, false, any_places)
#define SPARSE(form, count, a_operand, selector, tail, places, ...) \
  PRODUCT(".sp.sync.aligned." form, count, a_operand, ", %7, " #selector ", adds" tail, __VA_ARGS__, true, places)

DENSE("m64n24k16.f32.f16.f16", 12, SHARED, ", 1, 1, 0, 0", f16, f16, f32, usual, 0, 0)
DENSE("m64n24k16.f32.f16.f16", 12, SHARED, ", -1, 1, 1, 1", f16, f16, f32, usual, 1, 1)
DENSE("m64n24k16.f32.f16.f16", 12, SHARED, ", 1, 1, 0, 1", f16, f16, f32, odd, 0, 1)
DENSE("m64n24k16.f32.f16.f16", 12, SHARED, ", 1, -1, 1, 0", f16, f16, f32, odd, 1, 0)
DENSE("m64n256k16.f32.bf16.bf16", 128, HELD, ", -1, -1, 1", bf16, bf16, f32, usual, 0, 1)
DENSE("m64n8k16.f32.bf16.bf16", 4, SHARED, ", 1, 1, 0, 0", bf16, bf16, f32, usual, 0, 0)
DENSE("m64n24k16.f16.f16.f16", 6, HELD, ", 1, 1, 0", f16, f16, f16, usual, 0, 0)
DENSE("m64n16k8.f32.tf32.tf32", 8, SHARED, ", 1, 1", tf32, tf32, f32, usual, 0, 0)
DENSE("m64n8k8.f32.tf32.tf32", 4, HELD, ", -1, 1", tf32, tf32, f32, usual, 0, 0)
DENSE("m64n16k32.f32.e4m3.e4m3", 8, SHARED, ", 1, 1", e4m3, e4m3, f32, usual, 0, 0)
DENSE("m64n8k32.f32.e5m2.e4m3", 4, HELD, ", 1, -1", e5m2, e4m3, f32, usual, 0, 0)
DENSE("m64n8k32.f32.e5m2.e5m2", 4, HELD, ", 1, 1", e5m2, e5m2, f32, usual, 0, 0)
DENSE("m64n16k32.f16.e4m3.e5m2", 4, SHARED, ", 1, 1", e4m3, e5m2, f16, usual, 0, 0)
DENSE("m64n24k32.s32.s8.u8", 12, SHARED, "", packed, packed, s32, usual, 0, 0)
DENSE("m64n8k32.s32.u8.s8.satfinite", 4, HELD, "", packed, packed, s32, usual, 0, 0)
DENSE("m64n16k256.s32.b1.b1.and.popc", 8, SHARED, "", packed, packed, s32, usual, 0, 0)

SPARSE("m64n24k32.f32.f16.f16", 12, SHARED, 0, ", 1, 1, 0, 0", any_places, f16, f16, f32, usual, 0, 0)
SPARSE("m64n16k32.f32.bf16.bf16", 8, SHARED, 1, ", -1, 1, 1, 1", any_places, bf16, bf16, f32, usual, 1, 1)
SPARSE("m64n8k32.f16.f16.f16", 2, HELD, 1, ", 1, 1, 0", any_places, f16, f16, f16, odd, 0, 0)
SPARSE("m64n8k16.f32.tf32.tf32", 4, SHARED, 1, ", 1, 1", paired_places, tf32, tf32, f32, usual, 0, 0)
SPARSE("m64n8k64.f32.e4m3.e5m2", 4, SHARED, 0, ", 1, 1", any_places, e4m3, e5m2, f32, usual, 0, 0)
SPARSE("m64n8k64.f16.e4m3.e4m3", 2, HELD, 0, ", 1, 1", any_places, e4m3, e4m3, f16, usual, 0, 0)
SPARSE("m64n16k64.satfinite.s32.s8.s8", 8, HELD, 0, "", any_places, packed, packed, s32, usual, 0, 0)
