// Half precision: 5 bits of exponent and 10 of fraction.
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#ifdef __cplusplus
#include "hostwarp/small_float.h"

struct __nv_bfloat16;

#define HW_OTHER __nv_bfloat16
#define HW_ONE __half
#define HW_TWO __half2
#define HW_ONE_RAW __half_raw
#define HW_TWO_RAW __half2_raw
#define HW_NAME(before, after) before##half##after
#define HW_FORMAT __hostwarp::HalfFormat
#define HW_PTX "f16"
#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define HW_CONVERSIONS 1
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define HW_OPERATORS 1
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define HW_PAIR_OPERATORS 1
#endif

// clang-format off
#include "hostwarp/sixteen_bit_types.inc"
#include "hostwarp/sixteen_bit_math.inc"
// clang-format on

HOSTWARP_ANYWHERE __half2 __half2half2(__half a) { return {a, a}; }

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif
#endif
