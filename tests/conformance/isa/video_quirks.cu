// Scalar video instructions that sm_90 computes otherwise than the specification says.
#define ISA_SAMPLES 512
#include "isa_check.h"

#define VIDEO(text, B) ASM3(text, I32, I32, B, I32, text ";")
VIDEO("vadd.u32.u32.u32.sat %0,%1,%2", I32)
VIDEO("vsub.u32.u32.u32.max %0,%1,%2,%3", I32)
VIDEO("vabsdiff.u32.s32.u32.sat.max %0,%1,%2,%3", I32)
VIDEO("vmin.s32.s32.s32 %0.h1,%1,%2,%3", I32)
VIDEO("vshl.s32.s32.u32.clamp.max %0,%1,%2,%3", COUNT)
VIDEO("vshl.u32.u32.u32.sat.clamp.max %0,%1,%2,%3", COUNT)
VIDEO("vshr.u32.s32.u32.sat.clamp %0.b2,%1.h0,%2.b1,%3", COUNT)
VIDEO("vset.s32.u32.lt.max %0,%1,%2,%3", I32)
VIDEO("vmad.u32.u32.u32.sat.shr7 %0,%1,%2.h1,%3", I32)
