// bfloat16: the upper half of a float.
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#ifdef __cplusplus
#include "cuda_fp16.h"

#define HW_OTHER __half
#define HW_ONE __nv_bfloat16
#define HW_TWO __nv_bfloat162
#define HW_ONE_RAW __nv_bfloat16_raw
#define HW_TWO_RAW __nv_bfloat162_raw
#define HW_NAME(before, after) before##bfloat16##after
#define HW_FORMAT __hostwarp::BfloatFormat
#define HW_PTX "bf16"
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define HW_CONVERSIONS 1
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define HW_OPERATORS 1
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define HW_PAIR_OPERATORS 1
#endif

// clang-format off
#include "hostwarp/sixteen_bit_types.inc"
#include "hostwarp/sixteen_bit_math.inc"
// clang-format on

#ifndef __CUDA_NO_HALF_CONVERSIONS__
__host__ __device__ inline __half::__half(__nv_bfloat16 value) : __half(__bfloat162float(value)) {}
#endif
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
__host__ __device__ inline __nv_bfloat16::__nv_bfloat16(__half value)
    : __nv_bfloat16(__half2float(value)) {}
#endif

HOSTWARP_ANYWHERE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif
#endif
