// The 6-bit floating-point formats E2M3 and E3M2: storage and conversions. Each takes a byte.
#ifndef __CUDA_FP6_H__
#define __CUDA_FP6_H__

#include "cuda_fp8.h"

typedef unsigned char __nv_fp6_storage_t;
typedef unsigned short __nv_fp6x2_storage_t;
typedef unsigned int __nv_fp6x4_storage_t;
typedef enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 } __nv_fp6_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP6_TYPES_EXIST__

namespace __hostwarp {
using E2M3 = Saturating<SmallFloat<2, 3, Specials::None>>;
using E3M2 = Saturating<SmallFloat<3, 2, Specials::None>>;
}  // namespace __hostwarp

HOSTWARP_ANYWHERE __nv_fp6_storage_t __nv_cvt_double_to_fp6(double value,
                                                            __nv_fp6_interpretation_t format,
                                                            cudaRoundMode rounding) {
  using namespace __hostwarp;
  return format == __NV_E2M3 ? E2M3::encode(value, rounding) : E3M2::encode(value, rounding);
}

HOSTWARP_ANYWHERE __half_raw __nv_cvt_fp6_to_halfraw(__nv_fp6_storage_t code,
                                                     __nv_fp6_interpretation_t format) {
  using namespace __hostwarp;
  return __float2half(format == __NV_E2M3 ? E2M3::decode(code) : E3M2::decode(code));
}

// clang-format off
HOSTWARP_PACKED_CONVERSIONS(fp6, __nv_fp6_interpretation_t, cudaRoundMode)
HOSTWARP_PACKED_CLASSES(fp6, e2m3, __hostwarp::E2M3)
HOSTWARP_PACKED_CLASSES(fp6, e3m2, __hostwarp::E3M2)
// clang-format on

#endif
#endif
