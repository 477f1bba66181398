// The video instructions with selectors, masks, merging and negation, and some rare integer forms.
#define ISA_SAMPLES 1024
#include "isa_check.h"

#define TWO(text) ASM2(text, I32, I32, I32, text ";")
#define THREE(text) ASM3(text, I32, I32, I32, I32, text ";")
#define SHIFT(text) ASM3(text, I32, I32, COUNT, I32, text ";")

TWO("vadd.u32.s32.u32.sat %0, %1, %2")
TWO("vsub.s32.u32.u32.sat %0, %1, %2")
TWO("vabsdiff.s32.s32.u32.sat %0, %1, %2")
TWO("vmax.u32.s32.u32 %0, %1.b3, %2.h0")
THREE("vadd.s32.s32.s32.sat %0.b1, %1.h1, %2.b0, %3")
THREE("vsub.u32.u32.s32.sat %0.h1, %1.h0, %2.h1, %3")
THREE("vmin.s32.u32.s32 %0.b3, %1, %2, %3")
THREE("vadd.s32.s32.s32.sat.add %0, %1, %2, %3")
THREE("vadd.s32.s32.s32.min %0, %1.h0, %2.h1, %3")
THREE("vabsdiff.u32.u32.u32.max %0, %1, %2, %3")
THREE("vsub.u32.u32.u32.sat.min %0, %1, %2, %3")
TWO("vset.u32.s32.ge %0, %1.h1, %2.b2")
THREE("vset.s32.s32.ne %0.b2, %1.b0, %2.b0, %3")
THREE("vset.u32.u32.le.max %0, %1, %2, %3")

SHIFT("vshl.u32.u32.u32.wrap %0.h0, %1.b1, %2, %3")
SHIFT("vshl.s32.s32.u32.sat.clamp.add %0, %1.b0, %2.b0, %3")
SHIFT("vshl.u32.u32.u32.sat.wrap.add %0, %1, %2, %3")
SHIFT("vshr.s32.s32.u32.clamp.add %0, %1, %2, %3")
SHIFT("vshr.u32.s32.u32.sat.clamp.max %0, %1.h1, %2, %3")

THREE("vmad.u32.u32.u32 %0, %1, %2, %3")
THREE("vmad.u32.u32.u32.sat %0, %1, %2.h0, %3")
THREE("vmad.s32.s32.u32.sat %0, %1, %2, %3")
THREE("vmad.s32.u32.u32.sat %0, -%1.h1, %2.h0, %3")
THREE("vmad.s32.s32.s32.sat %0, %1.h0, %2.h0, -%3")
THREE("vmad.u32.u32.u32.po.shr7 %0, %1.h0, %2.b1, %3")
THREE("vmad.s32.s32.s32.shr15 %0, %1, %2, %3")
THREE("vmad.s32.s32.s32.sat.shr7 %0, -%1, -%2.b2, %3")

THREE("vadd2.u32.s32.u32.sat %0.h0, %1.h21, %2.h03, %3")
THREE("vsub2.s32.s32.s32.add %0.h1, %1, %2, %3")
THREE("vavrg2.s32.s32.s32 %0.h10, %1.h01, %2, %3")
THREE("vmin2.u32.u32.s32.add %0, %1, %2, %3")
THREE("vset2.s32.u32.lt.add %0, %1, %2.h22, %3")
THREE("vadd4.s32.u32.s32.sat %0.b310, %1.b7250, %2.b1346, %3")
THREE("vavrg4.s32.s32.s32 %0.b2, %1, %2, %3")
THREE("vsub4.u32.u32.u32.add %0.b20, %1, %2, %3")
THREE("vabsdiff4.s32.s32.s32.sat %0, %1, %2, %3")
THREE("vset4.s32.s32.gt %0.b31, %1.b0123, %2, %3")

PTX1("bfind.shiftamt.s64", I32, I64)
BINARY("add.u16x2", I16x2)
BINARY("max.relu.s16x2", I16x2)
TERNARY("mad24.hi.s32", I32)
PTX3("dp2a.lo.u32.s32", I32, I16x2, I8x4, I32)
ASM4("mad.hi.cc madc.lo s64", I64, I64, I64, I64, I64,
     "{ .reg .b64 t; mad.hi.cc.s64 t, %1, %2, %3; madc.lo.s64 %0, t, %2, %4; }")
ASM3("lop3.and with a predicate", I32, I32, I32, BIT,
     "{ .reg .pred p, q; setp.ne.u32 q, %3, 0; lop3.and.b32 %0|p, %1, %2, %1, 0xc0, q; @p not.b32 %0, %0; }")
