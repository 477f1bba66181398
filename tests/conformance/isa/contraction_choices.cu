// skip: source
// Which products are fused is the compiler's choice, so only nvcc's own PTX is held to these results.
//
// The assembler's choices where products are shared, negated, or made in another basic block.
#define ISA_SAMPLES 512
#include "isa_check.h"

#define CHOICE(name, type, K, bits, text) \
  ASM4(name type, K, K, K, K, K, "{ .reg ." bits " p, q, s, t; .reg .pred c; .reg .b32 n; " text " }")

// The branch is never taken, which the assembler cannot know.
#define NEW_BLOCK "mov.u32 n, %%nctaid.y; setp.eq.u32 c, n, 7; @c trap;"

#define CHOICES(type, K, bits)                                                                             \
  CHOICE("a product less itself", type, K, bits, "mul" type " p, %1, %2; sub" type " %0, p, p;")           \
  CHOICE("a shared product beside another", type, K, bits,                                                 \
         "mul" type " p, %1, %2; mul" type " q, %3, %3; sub" type " s, %4, p; sub" type " t, p, q;"        \
         "min" type " %0, s, t;")                                                                          \
  CHOICE("two shared products", type, K, bits,                                                             \
         "mul" type " p, %1, %2; mul" type " q, %3, %4; sub" type " s, %3, q; add" type " s, s, p;"        \
         "add" type " t, p, q; max" type " %0, s, t;")                                                     \
  CHOICE("a negated product", type, K, bits, "mul" type " p, %1, %2; neg" type " q, p; add" type " %0, q, %3;") \
  CHOICE("a negated addend", type, K, bits, "mul" type " p, %1, %2; neg" type " q, %3; sub" type " %0, q, p;")  \
  CHOICE("a register used again", type, K, bits,                                                           \
         "mul" type " p, %1, %2; add" type " s, p, %3; mul" type " p, %3, %4; min" type " %0, s, p;")      \
  CHOICE("in another block", type, K, bits, "mul" type " p, %1, %2;" NEW_BLOCK "add" type " %0, p, %3;")

CHOICES(".f32", F32, "f32")
CHOICES(".ftz.f32", F32, "f32")
CHOICES(".f64", F64, "f64")
CHOICES(".f16", F16, "b16")
CHOICE("a constant factor in another block", ".f32", F32, "f32",
       "mul.f32 p, %1, 0f3FD9999A;" NEW_BLOCK "add.f32 %0, p, %3;")
CHOICE("a constant factor in another block", ".ftz.f32", F32, "f32",
       "mul.ftz.f32 p, %1, 0f3FD9999A;" NEW_BLOCK "add.ftz.f32 %0, p, %3;")
