// The 8-bit floating-point formats E4M3, E5M2 and E8M0: storage and conversions.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#include "hostwarp/packed_floats.h"

#define __CUDA_FP8_TYPES_EXIST__

namespace __hostwarp {

using E4M3 = SmallFloat<4, 3, Specials::Nan>;
using E5M2 = SmallFloat<5, 2>;

// Powers of two from 2^-127 to 2^127, and NaN. The sign is dropped.
struct E8M0 {
  static __host__ __device__ unsigned encode(double value, bool upwards = true,
                                             bool saturate = true) {
    if (value != value) return 0xff;
    const double size = fmin(fmax(fabs(value), ldexp(1.0, -127)), ldexp(1.0, 128));
    const int exponent = ilogb(size) + (upwards && size != ldexp(1.0, ilogb(size)));
    return exponent > 127 ? 0xff - saturate : exponent + 127;
  }
  static __host__ __device__ float decode(unsigned code) {
    return (code & 0xff) == 0xff ? NAN : ldexpf(1, int(code & 0xff) - 127);
  }
};

}  // namespace __hostwarp

HOSTWARP_ANYWHERE __nv_fp8_storage_t __nv_cvt_double_to_fp8(double value,
                                                            __nv_saturation_t saturation,
                                                            __nv_fp8_interpretation_t format) {
  using namespace __hostwarp;
  const bool saturate = saturation == __NV_SATFINITE;
  return format == __NV_E4M3 ? E4M3::encode(value, Rounding::rn, saturate)
                             : E5M2::encode(value, Rounding::rn, saturate);
}

HOSTWARP_ANYWHERE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t code,
                                                     __nv_fp8_interpretation_t format) {
  using namespace __hostwarp;
  return __float2half(format == __NV_E4M3 ? E4M3::decode(code) : E5M2::decode(code));
}

HOSTWARP_ANYWHERE __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double value,
                                                             __nv_saturation_t saturation,
                                                             cudaRoundMode rounding) {
  return __hostwarp::E8M0::encode(value, rounding == cudaRoundPosInf, saturation == __NV_SATFINITE);
}

HOSTWARP_ANYWHERE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t code) {
  return {static_cast<unsigned short>(code == 0xff ? 0x7fff : code == 0 ? 0x40 : code << 7)};
}

HOSTWARP_ANYWHERE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t codes) {
  return {__nv_cvt_e8m0_to_bf16raw(codes).x, __nv_cvt_e8m0_to_bf16raw(codes >> 8).x};
}

// clang-format off
HOSTWARP_PACKED_CONVERSIONS(fp8, __nv_saturation_t, __nv_fp8_interpretation_t)
HOSTWARP_PACK_ONE(e8m0, __nv_saturation_t, cudaRoundMode, float, float)
HOSTWARP_PACK_ONE(e8m0, __nv_saturation_t, cudaRoundMode, bfloat16raw, __nv_bfloat16_raw)
HOSTWARP_PACK_TWO(e8m0, __nv_saturation_t, cudaRoundMode, __nv_fp8x2_storage_t, float2, float2, float)
HOSTWARP_PACK_TWO(e8m0, __nv_saturation_t, cudaRoundMode, __nv_fp8x2_storage_t, double2, double2, double)
HOSTWARP_PACK_TWO(e8m0, __nv_saturation_t, cudaRoundMode, __nv_fp8x2_storage_t, bfloat162raw,
                  __nv_bfloat162_raw, __nv_bfloat16_raw)

HOSTWARP_PACKED_CLASSES(fp8, e4m3, __hostwarp::Saturating<__hostwarp::E4M3>)
HOSTWARP_PACKED_CLASSES(fp8, e5m2, __hostwarp::Saturating<__hostwarp::E5M2>)
HOSTWARP_PACKED_CLASSES(fp8, e8m0, __hostwarp::E8M0)
// clang-format on

#endif
#endif
