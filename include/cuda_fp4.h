// The 4-bit floating-point format E2M1: storage and conversions. Two fit in a byte.
#ifndef __CUDA_FP4_H__
#define __CUDA_FP4_H__

#include "cuda_fp6.h"

typedef unsigned char __nv_fp4_storage_t;
typedef unsigned char __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp4x4_storage_t;
typedef enum __nv_fp4_interpretation_t { __NV_E2M1 } __nv_fp4_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP4_TYPES_EXIST__

namespace __hostwarp {
using E2M1 = Saturating<SmallFloat<2, 1, Specials::None>>;
}  // namespace __hostwarp

HOSTWARP_ANYWHERE __nv_fp4_storage_t __nv_cvt_double_to_fp4(double value, __nv_fp4_interpretation_t,
                                                            cudaRoundMode rounding) {
  return __hostwarp::E2M1::encode(value, rounding);
}

HOSTWARP_ANYWHERE __half_raw __nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t code,
                                                     __nv_fp4_interpretation_t) {
  return __float2half(__hostwarp::E2M1::decode(code));
}

// clang-format off
HOSTWARP_PACKED_CONVERSIONS(fp4, __nv_fp4_interpretation_t, cudaRoundMode)
HOSTWARP_PACKED_CLASSES(fp4, e2m1, __hostwarp::E2M1)
// clang-format on

#endif
#endif
