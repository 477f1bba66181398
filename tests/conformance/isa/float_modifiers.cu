// Float arithmetic and comparison with the rarer modifiers, and near the ends of each range.
#define ISA_SAMPLES 2048
#include "isa_check.h"

TERNARY("fma.rn.ftz.relu.f16", F16)
TERNARY("fma.rn.ftz.sat.f16x2", F16x2)
BINARY("sub.ftz.sat.f16", F16)
UNARY("abs.ftz.f16x2", F16x2)
BINARY("min.ftz.NaN.xorsign.abs.f16x2", F16x2)
BINARY("min.NaN.xorsign.abs.bf16", BF16)
BINARY("min.ftz.NaN.xorsign.abs.f32", F32)

ROUNDED(BINARY, "div", ".ftz.f32", F32)
ROUNDED(UNARY, "rcp", ".ftz.f32", F32)
ROUNDED(UNARY, "rcp", ".ftz.f64", F64)
UNARY("sqrt.rp.ftz.f32", F32)
BINARY("sub.rm.ftz.f32", F32)
BINARY("mul.rp.ftz.sat.f32", F32)
TERNARY("mad.rz.ftz.sat.f32", F32)
TERNARY("mad.rm.f64", F64)

// The range reduction of expf, and its relatives.
#define SMALL_PRODUCT(mode, factor)                                         \
  ASM1("cvt.sat then fma." mode " by " factor, F32, F32,                    \
       "{ .reg .f32 t; cvt.sat.f32.f32 t, %1; fma." mode ".f32 %0, t, " factor ", 0f4B400001; }")
SMALL_PRODUCT("rm", "252.0")
SMALL_PRODUCT("rp", "252.0")
SMALL_PRODUCT("rz", "-3.0")

PTX2("set.lt.f16.s32", F16, I32, I32)
PTX2("set.hs.bf16.u16", BF16, I16, I16)
PTX2("set.gtu.bf16.f64", BF16, F64, F64)
PTX2("set.le.bf16.f16", BF16, F16, F16)
PTX2("set.eq.ftz.f16.f32", F16, F32, F32)
PTX2("set.ge.ftz.s16.f16", I16, F16, F16)
PTX2("set.lt.u32.f16", I32, F16, F16)
PTX2("set.neu.s32.bf16", I32, BF16, BF16)
PTX2("set.le.ftz.s32.f16x2", I32, F16x2, F16x2)
PTX2("set.gt.u32.bf16x2", I32, BF16x2, BF16x2)
ASM3("set.lt.or.f16x2.f16x2 !c", F16x2, F16x2, F16x2, BIT,
     "{ .reg .pred c; setp.ne.u32 c, %3, 0; set.lt.or.f16x2.f16x2 %0, %1, %2, !c; }")
ASM2("setp.eq.ftz.f16", I32, F16, F16, "{ .reg .pred p; setp.eq.ftz.f16 p, %1, %2; selp.u32 %0, 1, 0, p; }")
ASM2("setp.geu.bf16x2 p|q", I32, BF16x2, BF16x2,
     "{ .reg .pred p, q; setp.geu.bf16x2 p|q, %1, %2; selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2; }")
