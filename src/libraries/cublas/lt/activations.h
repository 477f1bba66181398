// GELU in its tanh form, as x / (1 + e^(-2 u)), and its slope. For floats, loops over them
// vectorise.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace hostwarp::libraries::cublas::lt {

inline double exponential(double x) { return std::exp(std::min(x, 700.0)); }

// Good to two units in the last place, for arguments up to 87 in size. Larger ones count as that.
inline float exponential(float x) {
  constexpr float kRounder = 0x1.8p23f;  // Adding it leaves the nearest integer in the low bits.
  x = x < -87 ? -87 : x > 87 ? 87 : x;
  const float shifted = x * 1.44269504f + kRounder, twos = shifted - kRounder;
  const float rest = x - twos * 0.693359375f + twos * 2.12194440e-4f;
  float series = 1;
  for (const float inverse : {1.f / 6, 1.f / 5, 1.f / 4, 1.f / 3, 1.f / 2, 1.f})
    series = 1 + series * (rest * inverse);
  return series * std::bit_cast<float>((std::bit_cast<uint32_t>(shifted) + 127) << 23);
}

constexpr double kGeluLinear = 2 * 0.7978845608028654, kGeluCubic = kGeluLinear * 0.044715;

// The share of x that GELU lets pass.
template <class T>
T geluGate(T x) {
  const T gate = 1 / (1 + exponential(-x * (T(kGeluLinear) + T(kGeluCubic) * x * x)));
  return gate < T(1e-30) ? 0 : gate;  // As with tanh, and subnormal results would be slow.
}

template <class T>
T geluSlope(T x) {
  const T gate = geluGate(x);
  return gate + x * gate * (1 - gate) * (T(kGeluLinear) + T(3 * kGeluCubic) * x * x);
}

}  // namespace hostwarp::libraries::cublas::lt
