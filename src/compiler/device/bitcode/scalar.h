// Small helpers for the device library's sources, which have no standard library.
#pragma once

#include "compiler/device/primitives.h"

namespace hostwarp::device {

using abi::u32;
using abi::u64;
using s32 = int;
using s64 = __INT64_TYPE__;

constexpr u32 kAllLanes = ~0U;

constexpr u32 bitsOf(float x) { return __builtin_bit_cast(u32, x); }
constexpr u64 bitsOf(double x) { return __builtin_bit_cast(u64, x); }
constexpr float fromBits(u32 bits) { return __builtin_bit_cast(float, bits); }
constexpr double fromBits(u64 bits) { return __builtin_bit_cast(double, bits); }

template <class T>
T abs(T x) {
  return __builtin_elementwise_abs(x);
}
template <class T>
T fma(T a, T b, T c) {
  return __builtin_elementwise_fma(a, b, c);
}
template <class T>
T withSignOf(T magnitude, T sign) {
  return __builtin_elementwise_copysign(magnitude, sign);
}
template <class T>
bool isFinite(T x) {
  return abs(x) < static_cast<T>(__builtin_inf());
}

// These return `x` if it is NaN.
template <class T>
constexpr T atLeast(T x, T low) {
  return low > x ? low : x;
}
template <class T>
constexpr T atMost(T x, T high) {
  return high < x ? high : x;
}
template <class T>
constexpr T clamp(T x, T low, T high) {
  return atMost(atLeast(x, low), high);
}

}  // namespace hostwarp::device
