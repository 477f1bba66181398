// What the formats of eight bits and fewer share: their classes, and their conversion functions.
#pragma once

#include <type_traits>

#include "../cuda_bf16.h"
#include "../cuda_fp16.h"
#include "../device_types.h"

namespace __hostwarp {

HOSTWARP_ANYWHERE double widened(double value) { return value; }
HOSTWARP_ANYWHERE double widened(__half_raw value) { return __half2float(value); }
HOSTWARP_ANYWHERE double widened(__nv_bfloat16_raw value) { return __bfloat162float(value); }

// A Codec has `encode(double)`, which saturates, and `decode(code)`, which gives a float.
template <class Codec>
struct Packed1 {
  unsigned char __x;

  Packed1() = default;
  __host__ __device__ explicit Packed1(double value) : __x(Codec::encode(value)) {}
  __host__ __device__ explicit Packed1(float value) : Packed1(double(value)) {}
  __host__ __device__ explicit Packed1(__half value) : Packed1(__half2float(value)) {}
  __host__ __device__ explicit Packed1(__nv_bfloat16 value) : Packed1(__bfloat162float(value)) {}
  template <class Integer, class = typename std::enable_if<std::is_integral<Integer>::value>::type>
  __host__ __device__ explicit Packed1(Integer value) : Packed1(stickyDouble(value + 0ll)) {}

  __host__ __device__ explicit operator float() const { return Codec::decode(__x); }
  __host__ __device__ explicit operator double() const { return operator float(); }
  __host__ __device__ explicit operator __half() const { return __float2half(operator float()); }
  __host__ __device__ explicit operator __nv_bfloat16() const {
    return __float2bfloat16(operator float());
  }
  __host__ __device__ explicit operator bool() const { return operator float() != 0; }
  template <class Integer, class = typename std::enable_if<std::is_integral<Integer>::value>::type>
  __host__ __device__ explicit operator Integer() const {
    return saturated<Integer>(truncf(operator float()));
  }
};

template <class Codec, class Storage>
struct Packed2 {
  Storage __x;

  Packed2() = default;
  __host__ __device__ explicit Packed2(double2 values)
      : __x(Codec::encode(values.x) | Codec::encode(values.y) << 4 * sizeof __x) {}
  __host__ __device__ explicit Packed2(float2 values) : Packed2(double2{values.x, values.y}) {}
  __host__ __device__ explicit Packed2(__half2 values) : Packed2(__half22float2(values)) {}
  __host__ __device__ explicit Packed2(__nv_bfloat162 values)
      : Packed2(__bfloat1622float2(values)) {}

  __host__ __device__ explicit operator float2() const {
    return {Codec::decode(__x), Codec::decode(__x >> 4 * sizeof __x)};
  }
  __host__ __device__ explicit operator __half2() const {
    return __float22half2_rn(operator float2());
  }
  __host__ __device__ explicit operator __nv_bfloat162() const {
    return __float22bfloat162_rn(operator float2());
  }
};

template <class Codec, class Storage, class HalfStorage>
struct Packed4 {
  Storage __x;

  Packed4() = default;
  template <class Pair>
  __host__ __device__ explicit Packed4(Pair low, Pair high)
      : __x(Packed2<Codec, HalfStorage>(low).__x | unsigned(Packed2<Codec, HalfStorage>(high).__x)
                                                       << 4 * sizeof __x) {}
  __host__ __device__ explicit Packed4(float4 values)
      : Packed4(float2{values.x, values.y}, float2{values.z, values.w}) {}
  template <class Doubles, class = typename std::enable_if<
                               std::is_same<decltype(Doubles::w), double>::value>::type>
  __host__ __device__ explicit Packed4(Doubles values)
      : Packed4(double2{values.x, values.y}, double2{values.z, values.w}) {}

  __host__ __device__ explicit operator float4() const {
    const int bits = 2 * sizeof __x;
    return {Codec::decode(__x), Codec::decode(__x >> bits), Codec::decode(__x >> 2 * bits),
            Codec::decode(__x >> 3 * bits)};
  }
};

// The Codec of a SmallFloat.
template <class Format>
struct Saturating {
  static __host__ __device__ unsigned encode(double value,
                                             cudaRoundMode rounding = cudaRoundNearest) {
    return Format::encode(value, rounding == cudaRoundZero ? Rounding::rz : Rounding::rn, true);
  }
  static __host__ __device__ float decode(unsigned code) { return Format::decode(code); }
};

}  // namespace __hostwarp

// clang-format off
// Structs, not aliases, since libraries declare them ahead.
#define HOSTWARP_PACKED_CLASSES(family, format, ...)                                              \
  struct __nv_##family##_##format : __hostwarp::Packed1<__VA_ARGS__> {                            \
    using Packed1::Packed1;                                                                       \
  };                                                                                              \
  struct __nv_##family##x2_##format                                                               \
      : __hostwarp::Packed2<__VA_ARGS__, __nv_##family##x2_storage_t> {                           \
    using Packed2::Packed2;                                                                       \
  };                                                                                              \
  struct __nv_##family##x4_##format                                                               \
      : __hostwarp::Packed4<__VA_ARGS__, __nv_##family##x4_storage_t, __nv_##family##x2_storage_t> { \
    using Packed4::Packed4;                                                                       \
  };

// From `__nv_cvt_double_to_TARGET(value, First, Second)`, the conversions of the other types.
#define HOSTWARP_PACK_ONE(target, First, Second, name, Value)                                     \
  HOSTWARP_ANYWHERE unsigned char __nv_cvt_##name##_to_##target(Value value, First first,         \
                                                                Second second) {                  \
    return __nv_cvt_double_to_##target(__hostwarp::widened(value), first, second);                \
  }
#define HOSTWARP_PACK_TWO(target, First, Second, Storage, name, Pair, Value)                      \
  HOSTWARP_ANYWHERE Storage __nv_cvt_##name##_to_##target##x2(Pair pair, First first,             \
                                                              Second second) {                    \
    return __nv_cvt_double_to_##target(__hostwarp::widened(Value{pair.x}), first, second) |       \
           __nv_cvt_double_to_##target(__hostwarp::widened(Value{pair.y}), first, second)         \
               << 4 * sizeof(Storage);                                                            \
  }

// The same for fp8, fp6 or fp4, with the conversion of a pair back to half.
#define HOSTWARP_PACKED_CONVERSIONS(family, First, Second)                                        \
  HOSTWARP_PACK_ONE(family, First, Second, float, float)                                          \
  HOSTWARP_PACK_ONE(family, First, Second, halfraw, __half_raw)                                   \
  HOSTWARP_PACK_ONE(family, First, Second, bfloat16raw, __nv_bfloat16_raw)                        \
  HOSTWARP_PACK_TWO(family, First, Second, __nv_##family##x2_storage_t, float2, float2, float)    \
  HOSTWARP_PACK_TWO(family, First, Second, __nv_##family##x2_storage_t, double2, double2, double) \
  HOSTWARP_PACK_TWO(family, First, Second, __nv_##family##x2_storage_t, halfraw2, __half2_raw,    \
                    __half_raw)                                                                   \
  HOSTWARP_PACK_TWO(family, First, Second, __nv_##family##x2_storage_t, bfloat16raw2,             \
                    __nv_bfloat162_raw, __nv_bfloat16_raw)                                        \
  HOSTWARP_ANYWHERE __half2_raw __nv_cvt_##family##x2_to_halfraw2(                                \
      __nv_##family##x2_storage_t codes, __nv_##family##_interpretation_t format) {               \
    return {__nv_cvt_##family##_to_halfraw(codes, format).x,                                      \
            __nv_cvt_##family##_to_halfraw(codes >> 4 * sizeof codes, format).x};                 \
  }
// clang-format on
