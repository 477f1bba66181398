// E8M0 and the 6-bit and 4-bit floats convert alike on the host and on the device.
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

#include <cstring>

#include "simt_check.h"

constexpr int kCount = 2048;

// The first half lies near the small formats' range, with many ties. The rest has every exponent.
__host__ __device__ float sample(u32 i) {
  const u32 word = scramble(i) & (i % 2 ? 0x807fffff : i % 4 ? 0x80780000 : 0x80000000);
  const u32 bits = word | (i < kCount / 2 ? 120 + i / 4 % 14 : i / 4 % 256) << 23;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

__host__ __device__ u32 bits(float value) {
  u32 word = 1;
  if (value == value) memcpy(&word, &value, sizeof word);
  return word;
}

template <class One, class Two, class Four>
__host__ __device__ u32 classes(u32 i, float x, float y) {
  const Four four(make_float4(x, y, 1, -x));
  const float4 back = float4(four);
  const One one(x);
  return scramble(four.__x) + 3 * Two(make_float2(y, x)).__x + 5 * bits(float(one)) + 7 * bits(back.y) +
         11 * bits(back.w) + 13 * One(int(i) - 20).__x + 17 * One(__float2half(x)).__x +
         19 * One((1ull << i % 64) + 1).__x;
}

__host__ __device__ u32 result(int kind, u32 i) {
  const float x = sample(i), y = sample(i ^ 77);
  const cudaRoundMode rounding = i / 2 % 3 ? cudaRoundNearest : cudaRoundZero;
  const cudaRoundMode scaleRounding = i / 2 % 3 ? cudaRoundPosInf : cudaRoundZero;
  const auto six = i % 5 % 2 ? __NV_E2M3 : __NV_E3M2;
  switch (kind) {
    case 0: return __nv_cvt_float2_to_e8m0x2(make_float2(x, y), __NV_NOSAT, scaleRounding) << 16 |
                   __nv_cvt_double_to_e8m0(x * 1.5, __NV_SATFINITE, scaleRounding) << 8 |
                   __nv_cvt_bfloat16raw_to_e8m0(__float2bfloat16(x), __NV_SATFINITE, scaleRounding);
    case 1: return __nv_cvt_e8m0x2_to_bf162raw(i * 257 + 1).y << 16 | __nv_cvt_e8m0_to_bf16raw(i).x;
    case 2: return __nv_cvt_float2_to_fp6x2(make_float2(x, y), six, rounding) << 16 |
                   __nv_cvt_fp6x2_to_halfraw2(i % 64 << 8, six).y;
    case 3: return __nv_cvt_double2_to_fp4x2(make_double2(x, y), __NV_E2M1, rounding) << 16 |
                   __nv_cvt_fp4x2_to_halfraw2(i, __NV_E2M1).y;
    case 4: return classes<__nv_fp8_e8m0, __nv_fp8x2_e8m0, __nv_fp8x4_e8m0>(i, x, y);
    case 5: return classes<__nv_fp6_e2m3, __nv_fp6x2_e2m3, __nv_fp6x4_e2m3>(i, x, y);
    case 6: return classes<__nv_fp6_e3m2, __nv_fp6x2_e3m2, __nv_fp6x4_e3m2>(i, x, y);
    case 7: return classes<__nv_fp4_e2m1, __nv_fp4x2_e2m1, __nv_fp4x4_e2m1>(i, x, y);
    default: return int(__nv_fp8_e8m0(x)) + 3 * u8(__nv_fp8_e4m3(x)) + 5 * bool(__nv_fp8_e5m2(x)) +
                    7 * u32(s64(__nv_fp8_e5m2(x)) >> 32) + 11 * short(__nv_fp4_e2m1(x));
  }
}

__global__ void results(int kind, u32* out) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = result(kind, i);
}

int main() {
  const char* labels[] = {"to E8M0",    "from E8M0",  "six bits",   "four bits",  "E8M0 classes",
                          "E2M3 classes", "E3M2 classes", "E2M1 classes", "to integers"};
  const DeviceArray<u32> out(kCount);
  for (int kind = 0; kind < 9; ++kind) {
    results<<<kCount / 256, 256>>>(kind, out);
    show_checked(labels[kind], out.host(), values_of<u32>(kCount, [=](u32 i) { return result(kind, i); }));
  }
}
