// The 8-bit floating-point formats E4M3 and E5M2: storage and conversions.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include "cuda_bf16.h"
#include "cuda_fp16.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned int __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#include <type_traits>

HOSTWARP_ANYWHERE __nv_fp8_storage_t __nv_cvt_double_to_fp8(double value,
                                                            __nv_saturation_t saturation,
                                                            __nv_fp8_interpretation_t format) {
  using namespace __hostwarp;
  const bool saturate = saturation == __NV_SATFINITE;
  return format == __NV_E4M3 ? SmallFloat<4, 3, false>::encode(value, Rounding::rn, saturate)
                             : SmallFloat<5, 2>::encode(value, Rounding::rn, saturate);
}

HOSTWARP_ANYWHERE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t code,
                                                     __nv_fp8_interpretation_t format) {
  using namespace __hostwarp;
  return __float2half(format == __NV_E4M3 ? SmallFloat<4, 3, false>::decode(code)
                                          : SmallFloat<5, 2>::decode(code));
}

HOSTWARP_ANYWHERE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t codes,
                                                         __nv_fp8_interpretation_t format) {
  return {__nv_cvt_fp8_to_halfraw(codes, format).x, __nv_cvt_fp8_to_halfraw(codes >> 8, format).x};
}

// clang-format off
#define HOSTWARP_TO_FP8(name, Value, widened)                                    \
  HOSTWARP_ANYWHERE __nv_fp8_storage_t __nv_cvt_##name##_to_fp8(                 \
      Value value, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
    return __nv_cvt_double_to_fp8(widened, saturation, format);                  \
  }
#define HOSTWARP_TO_FP8X2(name, Pair, Value)                                     \
  HOSTWARP_ANYWHERE __nv_fp8x2_storage_t __nv_cvt_##name##2_to_fp8x2(            \
      Pair pair, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
    return __nv_cvt_##name##_to_fp8(Value{pair.x}, saturation, format) |         \
           __nv_cvt_##name##_to_fp8(Value{pair.y}, saturation, format) << 8;     \
  }
HOSTWARP_TO_FP8(float, float, value)
HOSTWARP_TO_FP8(halfraw, __half_raw, __half2float(value))
HOSTWARP_TO_FP8(bfloat16raw, __nv_bfloat16_raw, __bfloat162float(value))
HOSTWARP_TO_FP8X2(float, float2, float)
HOSTWARP_TO_FP8X2(double, double2, double)
HOSTWARP_TO_FP8X2(halfraw, __half2_raw, __half_raw)
HOSTWARP_TO_FP8X2(bfloat16raw, __nv_bfloat162_raw, __nv_bfloat16_raw)
#undef HOSTWARP_TO_FP8X2
#undef HOSTWARP_TO_FP8
// clang-format on

namespace __hostwarp {

template <class Number>
using IfNumber = typename std::enable_if<std::is_arithmetic<Number>::value>::type;

// The classes always saturate.
template <__nv_fp8_interpretation_t kFormat>
struct Fp8 {
  __nv_fp8_storage_t __x;

  Fp8() = default;
  __host__ __device__ explicit Fp8(__half value) : Fp8(__half2float(value)) {}
  __host__ __device__ explicit Fp8(__nv_bfloat16 value) : Fp8(__bfloat162float(value)) {}
  template <class Number, class = IfNumber<Number>>
  __host__ __device__ explicit Fp8(Number value)
      : __x(__nv_cvt_double_to_fp8(value, __NV_SATFINITE, kFormat)) {}

  __host__ __device__ explicit operator __half() const {
    return __nv_cvt_fp8_to_halfraw(__x, kFormat);
  }
  __host__ __device__ explicit operator float() const { return __half2float(operator __half()); }
  __host__ __device__ explicit operator double() const { return operator float(); }
  __host__ __device__ explicit operator __nv_bfloat16() const {
    return __float2bfloat16(operator float());
  }
  template <class Integer, class = IfNumber<Integer>>
  __host__ __device__ explicit operator Integer() const {
    return operator __half().operator Integer();
  }
};

template <__nv_fp8_interpretation_t kFormat>
struct Fp8x2 {
  __nv_fp8x2_storage_t __x;

  Fp8x2() = default;
  __host__ __device__ explicit Fp8x2(double2 values)
      : __x(__nv_cvt_double2_to_fp8x2(values, __NV_SATFINITE, kFormat)) {}
  __host__ __device__ explicit Fp8x2(float2 values) : Fp8x2(double2{values.x, values.y}) {}
  __host__ __device__ explicit Fp8x2(__half2 values) : Fp8x2(__half22float2(values)) {}
  __host__ __device__ explicit Fp8x2(__nv_bfloat162 values) : Fp8x2(__bfloat1622float2(values)) {}

  __host__ __device__ explicit operator __half2() const {
    return __nv_cvt_fp8x2_to_halfraw2(__x, kFormat);
  }
  __host__ __device__ explicit operator float2() const {
    return __half22float2(operator __half2());
  }
};

template <__nv_fp8_interpretation_t kFormat>
struct Fp8x4 {
  __nv_fp8x4_storage_t __x;

  Fp8x4() = default;
  template <class Pair>
  __host__ __device__ explicit Fp8x4(Pair low, Pair high)
      : __x(Fp8x2<kFormat>(low).__x | unsigned(Fp8x2<kFormat>(high).__x) << 16) {}
  __host__ __device__ explicit Fp8x4(float4 values)
      : Fp8x4(float2{values.x, values.y}, float2{values.z, values.w}) {}

  __host__ __device__ explicit operator float4() const {
    const float2 low = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, kFormat));
    const float2 high = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x >> 16, kFormat));
    return {low.x, low.y, high.x, high.y};
  }
};

}  // namespace __hostwarp

using __nv_fp8_e4m3 = __hostwarp::Fp8<__NV_E4M3>;
using __nv_fp8_e5m2 = __hostwarp::Fp8<__NV_E5M2>;
using __nv_fp8x2_e4m3 = __hostwarp::Fp8x2<__NV_E4M3>;
using __nv_fp8x2_e5m2 = __hostwarp::Fp8x2<__NV_E5M2>;
using __nv_fp8x4_e4m3 = __hostwarp::Fp8x4<__NV_E4M3>;
using __nv_fp8x4_e5m2 = __hostwarp::Fp8x4<__NV_E5M2>;

#endif
#endif
