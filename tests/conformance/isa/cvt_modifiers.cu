// The conversions that compilers seldom emit: each pair of formats with .ftz, .sat and .relu.
#define ISA_SAMPLES 1024
#include "isa_check.h"

ROUNDED(PTX1, "cvt", ".ftz.f32.f64", F32, F64)
ROUNDED(PTX1, "cvt", ".ftz.bf16.f32", BF16, F32)
ROUNDED(PTX1, "cvt", ".bf16.f64", BF16, F64)
ROUNDED(PTX1, "cvt", ".bf16.f16", BF16, F16)
ROUNDED(PTX1, "cvt", ".f16.bf16", F16, BF16)
PTX1("cvt.bf16.f16", BF16, F16)
PTX1("cvt.f16.bf16", F16, BF16)
PTX1("cvt.rm.ftz.f16.f32", F16, F32)
PTX1("cvt.rp.ftz.sat.f16.f32", F16, F32)
PTX1("cvt.rp.sat.f16.f64", F16, F64)
PTX1("cvt.rp.ftz.sat.f32.f64", F32, F64)
PTX1("cvt.ftz.f32.f16", F32, F16)
PTX1("cvt.sat.f32.f16", F32, F16)
PTX1("cvt.ftz.f32.bf16", F32, BF16)
PTX1("cvt.ftz.sat.f64.f32", F64, F32)
PTX1("cvt.sat.f64.f16", F64, F16)
UNARY("cvt.sat.f16.f16", F16)
UNARY("cvt.rpi.sat.f16.f16", F16)
UNARY("cvt.rmi.ftz.sat.f32.f32", F32)
UNARY("cvt.rni.sat.f64.f64", F64)
ROUNDED_TO_INTEGER(".bf16.bf16", BF16, BF16)

PTX1("cvt.rz.satfinite.f16.f32", F16, F32)
PTX1("cvt.rn.relu.satfinite.bf16.f32", BF16, F32)
PTX2("cvt.rn.relu.satfinite.f16x2.f32", F16x2, F32, F32)
PTX2("cvt.rz.satfinite.bf16x2.f32", BF16x2, F32, F32)
PTX2("cvt.rn.satfinite.relu.e5m2x2.f32", E5M2x2, F32, F32)
PTX1("cvt.rn.satfinite.relu.e4m3x2.f16x2", E4M3x2, F16x2)
PTX1("cvt.rn.relu.f16x2.e5m2x2", F16x2, E5M2x2)

#define TO_INTEGERS(source, K)               \
  PTX1("cvt.rmi.s16." source, I16, K)        \
  PTX1("cvt.rpi.u16." source, I16, K)        \
  PTX1("cvt.rpi.s32." source, I32, K)        \
  PTX1("cvt.rni.u32." source, I32, K)        \
  PTX1("cvt.rmi.s64." source, I64, K)        \
  PTX1("cvt.rpi.u64." source, I64, K)
TO_INTEGERS("f16", F16)
TO_INTEGERS("bf16", BF16)
TO_INTEGERS("f32", F32)
TO_INTEGERS("f64", F64)
PTX1("cvt.rni.s8.f16", I16, F16)
PTX1("cvt.rpi.u8.f16", I32, F16)
PTX1("cvt.rmi.s8.f64", I32, F64)
PTX1("cvt.rpi.ftz.u64.f32", I64, F32)

ROUNDED(PTX1, "cvt", ".f32.s64", F32, I64)
ROUNDED(PTX1, "cvt", ".f64.u64", F64, I64)
ROUNDED(PTX1, "cvt", ".f16.u64", F16, I64)
ROUNDED(PTX1, "cvt", ".f16.s16", F16, I16)
ROUNDED(PTX1, "cvt", ".bf16.s64", BF16, I64)
ROUNDED(PTX1, "cvt", ".bf16.u32", BF16, I32)
PTX1("cvt.rn.bf16.s16", BF16, I16)
PTX1("cvt.rm.f64.s32", F64, I32)
PTX1("cvt.rm.f64.s8", F64, I16)
PTX1("cvt.rn.sat.f16.s32", F16, I32)
PTX1("cvt.rz.sat.f64.s64", F64, I64)

PTX1("cvt.sat.u8.s8", I16, I16)
PTX1("cvt.sat.s8.u8", I16, I16)
PTX1("cvt.sat.u32.s8", I32, I16)
PTX1("cvt.sat.s16.u64", I16, I64)
PTX1("cvt.sat.u64.s64", I64, I64)
TERNARY("cvt.pack.sat.u4.s32.b32", I32)
TERNARY("cvt.pack.sat.s2.s32.b32", I32)
