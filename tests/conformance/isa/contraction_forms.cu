// skip: source
// Which products are fused is the compiler's choice, so only nvcc's own PTX is held to these results.
//
// The GPU's assembler also fuses with .ftz and .sat, and in the half formats.
#define ISA_SAMPLES 1024
#include "isa_check.h"

#define PAIR(mul, add, K, type)                                                                   \
  ASM3(mul " then " add, K, K, K, K, "{ .reg ." type " t; " mul " t, %1, %2; " add " %0, t, %3; }") \
  ASM3(mul " then reversed " add, K, K, K, K, "{ .reg ." type " t; " mul " t, %1, %2; " add " %0, %3, t; }")
PAIR("mul.ftz.f32", "sub.ftz.f32", F32, "f32")
PAIR("mul.ftz.f32", "add.ftz.sat.f32", F32, "f32")
PAIR("mul.f32", "add.sat.f32", F32, "f32")
PAIR("mul.sat.f32", "add.f32", F32, "f32")
PAIR("mul.ftz.f32", "add.f32", F32, "f32")
PAIR("mul.f32", "add.ftz.f32", F32, "f32")
PAIR("mul.f16", "sub.f16", F16, "b16")
PAIR("mul.f16x2", "add.f16x2", F16x2, "b32")
PAIR("mul.ftz.f16", "add.ftz.sat.f16", F16, "b16")
PAIR("mul.bf16", "add.bf16", BF16, "b16")
PAIR("mul.bf16x2", "sub.bf16x2", BF16x2, "b32")

#define TWO_PRODUCTS(type, K, bits)                                                     \
  ASM4("two products" type, K, K, K, K, K,                                              \
       "{ .reg ." bits " t, u; mul" type " t, %1, %2; mul" type " u, %3, %4; add" type " %0, t, u; }")
TWO_PRODUCTS(".f32", F32, "f32")
TWO_PRODUCTS(".ftz.f32", F32, "f32")
TWO_PRODUCTS(".f16", F16, "b16")

#define USED_TWICE(type, K, bits)                                                                      \
  ASM3("product used twice" type, K, K, K, K,                                                          \
       "{ .reg ." bits " t, u; mul" type " t, %1, %2; sub" type " u, t, %3; min" type " %0, u, t; }")  \
  ASM4("product added twice" type, K, K, K, K, K,                                                      \
       "{ .reg ." bits " t, u; mul" type " t, %1, %2; sub" type " u, t, %3; add" type " t, t, %4;"     \
       "min" type " %0, u, t; }")
USED_TWICE(".f32", F32, "f32")
USED_TWICE(".ftz.f32", F32, "f32")
USED_TWICE(".f16", F16, "b16")
