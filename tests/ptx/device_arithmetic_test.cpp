// The device library's float code, built for this CPU and held against its rounding modes and libm.
#include <gtest/gtest.h>

#include <bit>
#include <cfenv>
#include <cmath>
#include <random>

#include "compiler/device/rounding.h"

using hostwarp::device::Rounding;

extern "C" {
float __ptx_narrow_f64(double x, Rounding mode, bool flush);
float __ptx_add_f32(float a, float b, Rounding mode);
float __ptx_fma_f32(float a, float b, float c, Rounding mode, bool flush);
double __ptx_add_f64(double a, double b, Rounding mode);
double __ptx_mul_f64(double a, double b, Rounding mode);
double __ptx_fma_f64(double a, double b, double c, Rounding mode);
double __ptx_div_f64(double a, double b, Rounding mode);
double __ptx_sqrt_f64(double a, Rounding mode);
float __ptx_ex2(float x, bool flush);
float __ptx_lg2(float x, bool flush);
float __ptx_rsqrt(float x, bool flush);
float __ptx_rcp(float x);
float __ptx_sqrt(float x);
float __ptx_sin(float x, bool flush);
float __ptx_cos(float x, bool flush);
float __ptx_tanh(float x, bool flush);
}

namespace {

// Short fractions make ties, and the exponents crowd round 1 and both ends of the range.
template <class T>
T draw(std::mt19937_64& random) {
  using Limits = std::numeric_limits<T>;
  if (random() % 32 == 0) return random() % 2 ? -T{0} : random() % 2 ? T{0} : Limits::infinity();
  const int centres[] = {0, 0, Limits::min_exponent, Limits::min_exponent / 2,
                         Limits::max_exponent};
  const int centre = centres[random() % std::size(centres)];
  const uint64_t digits = random();
  const T fraction = static_cast<T>(static_cast<int64_t>(digits) >> random() % 64);
  const int spread = static_cast<int>(random() % (2 * Limits::digits)) - Limits::digits;
  int unused = 0;
  return std::ldexp(std::frexp(fraction, &unused), centre + spread);
}

template <class T, class Ours, class Reference>
void expectSameInEveryMode(Ours ours, Reference reference) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 30000; ++round) {
    const T a = draw<T>(random), b = draw<T>(random), c = round % 4 ? draw<T>(random) : -a * b;
    for (const auto& [mode, native] : {std::pair{Rounding::Zero, FE_TOWARDZERO},
                                       {Rounding::Down, FE_DOWNWARD},
                                       {Rounding::Up, FE_UPWARD}}) {
      std::fesetround(native);
      const auto wanted = reference(a, b, c);
      std::fesetround(FE_TONEAREST);
      const auto got = ours(a, b, c, mode);
      if (std::isnan(wanted) && std::isnan(got)) continue;
      ASSERT_TRUE(got == wanted && std::signbit(got) == std::signbit(wanted))
          << std::hexfloat << a << ", " << b << ", " << c << " gives " << got << ", not " << wanted;
    }
  }
}

#define EXPECT_ROUNDS_LIKE(T, ours, reference)                                             \
  expectSameInEveryMode<T>(                                                                \
      [](T a, [[maybe_unused]] T b, [[maybe_unused]] T c, Rounding mode) { return ours; }, \
      [](T a, [[maybe_unused]] T b, [[maybe_unused]] T c) { return reference; })

TEST(DirectedRounding, OfFloats) {
  EXPECT_ROUNDS_LIKE(float, __ptx_add_f32(a, b, mode), a + b);
  EXPECT_ROUNDS_LIKE(float, __ptx_fma_f32(a, b, c, mode, false), std::fma(a, b, c));
  EXPECT_ROUNDS_LIKE(double, __ptx_narrow_f64(a, mode, false), static_cast<float>(a));
}

TEST(DirectedRounding, OfDoubles) {
  EXPECT_ROUNDS_LIKE(double, __ptx_add_f64(a, b, mode), a + b);
  EXPECT_ROUNDS_LIKE(double, __ptx_mul_f64(a, b, mode), a* b);
  EXPECT_ROUNDS_LIKE(double, __ptx_fma_f64(a, b, c, mode), std::fma(a, b, c));
  EXPECT_ROUNDS_LIKE(double, __ptx_div_f64(a, b, mode), a / b);
  EXPECT_ROUNDS_LIKE(double, __ptx_sqrt_f64(a, mode), std::sqrt(a));
}

// The largest error over evenly spaced floats from `first` to `last`, which have the same sign.
template <class Error>
double worst(float first, float last, Error error) {
  const auto begin = std::bit_cast<uint32_t>(first), end = std::bit_cast<uint32_t>(last);
  double result = 0;
  for (uint64_t bits = begin; bits <= end; bits += (end - begin) / 100003 + 1) {
    const double each = std::abs(error(std::bit_cast<float>(static_cast<uint32_t>(bits))));
    if (std::isnan(each)) return each;
    result = std::max(result, each);
  }
  return result;
}

#define ABSOLUTE(name, exact) [](double x) { return __ptx_##name(x, false) - (exact); }
#define RELATIVE(name, exact) [](double x) { return __ptx_##name(x, false) / (exact) - 1; }

// The bounds are those of the PTX specification, or an H200's own errors.
TEST(Approximations, StayWithinTheirBounds) {
  EXPECT_LT(worst(0x1p-30F, 127.9F, RELATIVE(ex2, std::exp2(x))), 0x1p-23);
  EXPECT_LT(worst(-0x1p-30F, -126, RELATIVE(ex2, std::exp2(x))), 0x1.4p-23);
  EXPECT_LT(worst(0.5F, 2, ABSOLUTE(lg2, std::log2(x))), 0x1p-22);
  EXPECT_LT(worst(0x1p-149F, 0.5F, RELATIVE(lg2, std::log2(x))), 0x1p-22);
  EXPECT_LT(worst(2, 3e38F, RELATIVE(lg2, std::log2(x))), 0x1p-22);
  EXPECT_LT(worst(0x1p-149F, 3e38F, RELATIVE(rsqrt, 1 / std::sqrt(x))), 0x1p-23);
  EXPECT_LT(worst(1e-30F, 1e30F, [](double x) { return __ptx_rcp(x) * x - 1; }), 0x1p-23);
  EXPECT_LT(worst(1e-30F, 1e30F, [](double x) { return __ptx_sqrt(x) / std::sqrt(x) - 1; }),
            0x1p-23);
  EXPECT_LT(worst(1e-3F, 6.28F, ABSOLUTE(sin, std::sin(x))), std::exp2(-20.5));
  EXPECT_LT(worst(-1e-3F, -6.28F, ABSOLUTE(cos, std::cos(x))), std::exp2(-20.5));
  EXPECT_LT(worst(6.28F, 314, ABSOLUTE(sin, std::sin(x))), std::exp2(-14.7));
  EXPECT_LE(worst(400, 3e38F, ABSOLUTE(sin, 0)), 1);
  EXPECT_LT(worst(1e-30F, 1e30F, RELATIVE(tanh, std::tanh(x))), std::exp2(-16.5));
}

TEST(Approximations, AreExactWhereProgramsExpectIt) {
  for (int power = -149; power < 128; ++power) {
    const float x = std::ldexp(1.0F, power);
    EXPECT_EQ(__ptx_ex2(static_cast<float>(power), false), x);
    EXPECT_EQ(__ptx_lg2(x, false), power);
    if (power % 2 == 0) EXPECT_EQ(__ptx_rsqrt(x, false), std::ldexp(1.0F, -power / 2));
  }
  for (int number = 1; number < 33; ++number) {
    const auto x = static_cast<float>(number);
    EXPECT_EQ(__ptx_rcp(x), 1 / x);
    EXPECT_EQ(__ptx_sqrt(x * x), x);
  }
  EXPECT_EQ(__ptx_tanh(20, false), 1);
  EXPECT_EQ(__ptx_ex2(-1e-30F, true), 1);
  EXPECT_EQ(__ptx_cos(0, false), 1);
  EXPECT_TRUE(std::signbit(__ptx_sin(-0.0F, false)));
}

}  // namespace
