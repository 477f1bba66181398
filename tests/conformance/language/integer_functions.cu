// Packed and fused integer functions, and what C++ leaves undefined but every GPU does alike.
#define ISA_SAMPLES 512
#include "isa_check.h"

#define TWO(name) EXPR(name(a, b), I32, I32, I32)
#define THREE(name) EXPR(name(a, b, c), I32, I32, I32, I32)
THREE(__vimax3_s32)
THREE(__vimin3_u32)
THREE(__vimin3_s32_relu)
THREE(__vimax3_s16x2)
THREE(__vimin3_u16x2)
THREE(__viaddmax_s32)
THREE(__viaddmin_u32)
THREE(__viaddmin_s16x2_relu)
THREE(__viaddmax_u16x2)
TWO(__vimin_s16x2_relu)
TWO(__vimax_s32_relu)
TWO(__vaddss4)
TWO(__vcmpgtu2)
TWO(__rhadd)
THREE(__sad)
VARIANT("__vibmin_s16x2", I64, I32, I32) {
  bool high, low;
  const u32 value = __vibmin_s16x2(a, b, &high, &low);
  return join(2 * high + low, value);
}
EXPR(__dp4a(int(a), int(b), int(c)), I32, I32, I32, I32)
EXPR(__dp2a_hi(u32(a), u32(b), u32(c)), I32, I32, I32, I32)
EXPR(__brevll(a), I64, I64)
EXPR(__mul64hi(a, b), I64, I64, I64)
EXPR(min(int(a), u32(b)), I32, I32, I32)
EXPR(max((long long)a, (long long)b), I64, I64, I64)
EXPR(__match_any_sync(~0u, float(a % 3)), I32, I32)
EXPR(__reduce_add_sync(~0u, int(a)), I32, I32)

EXPR(u32(a) << b, I32, I32, Below<70>)
EXPR(int(a) >> b, I32, I32, Below<70>)
EXPR(u64(a) >> b, I64, I64, Below<70>)
EXPR(int(a), I32, F32)
EXPR(u32(a), I32, F64)
EXPR((long long)a, I64, F32)
EXPR(u32((unsigned char)a), I32, F32)
EXPR(int(short(a)), I32, F32)
EXPR(llroundf(a), I64, F32)
EXPR(llrint(a), I64, F64)
