// Half, bfloat16 and 8-bit floats convert and compute on the host too, with the device's results.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <cstring>

#include "simt_check.h"

constexpr int kCount = 4096;

// Any sign and fraction, and sizes from below half's subnormals to past its range.
__host__ __device__ float sample(u32 i) {
  const u32 word = scramble(i), bits = (word & (i % 2 ? 0x807fffff : 0x807f8000)) | (98 + i % 50) << 23;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

__host__ __device__ u32 bits(half a) { return __hisnan(a) ? 1 : __half_raw(a).x; }
__host__ __device__ u32 bits(nv_bfloat16 a) { return __hisnan(a) ? 1 : __nv_bfloat16_raw(a).x; }

template <class T>
__host__ __device__ u32 arithmetic(float x, float y) {
  const T a = x, b = y;
  return bits(a + b) + 3 * bits(a * b) + 5 * bits(__hsub_sat(a, b)) + 7 * bits(__hmin(a, b)) +
         11 * (a < b) + 13 * __hisinf(a) + 17 * bits(-a);
}

__host__ __device__ u32 result(int kind, u32 i) {
  const float x = sample(i), y = sample(i + 1);
  const s64 whole = s64(scramble(i)) << i % 31 ^ -s64(i % 2);
  switch (kind) {
    case 0: return bits(__float2half_rn(x)) << 16 | bits(__float2half_rz(x));
    case 1: return bits(__float2half_ru(x)) << 16 | bits(__float2half_rd(x));
    case 2: return bits(__float2bfloat16_ru(x)) << 16 | bits(__double2bfloat16(x));
    case 3: return bits(__ll2bfloat16_rn(whole)) << 16 | bits(__int2half_rn(int(whole) >> 14));
    case 4: return __half2int_rz(x) + __half2ushort_rz(y) + __bfloat162short_rz(x) + __half2uchar_rz(y);
    case 5: return arithmetic<half>(x, y);
    case 6: return arithmetic<nv_bfloat16>(x, y);
    case 7: return __nv_fp8x2_e4m3(make_float2(x, y)).__x << 16 | __nv_fp8x2_e5m2(make_float2(x, y)).__x;
    default: return __nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E4M3) % 128 + 128 * bits(half(__nv_fp8_e4m3(x)));
  }
}

__global__ void results(int kind, u32* out) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = result(kind, i);
}

int main() {
  const char* labels[] = {"half, rn and rz", "half, ru and rd", "bfloat16", "from integers", "to integers",
                          "half arithmetic", "bfloat16 arithmetic", "8 bits", "8 bits and back"};
  DeviceArray<u32> out(kCount);
  for (int kind = 0; kind < 9; ++kind) {
    results<<<kCount / 128, 128>>>(kind, out);
    show_checked(labels[kind], out.host(), values_of<u32>(kCount, [=](u32 i) { return result(kind, i); }));
  }
}
