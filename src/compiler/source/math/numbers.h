// Floating-point formats, and arithmetic at twice their precision.
//
// The library is scalar code that the back end widens, so it selects where it could branch, and
// branches only round what is rare. It uses nothing but IEEE operations, and so gives the same bits
// on every CPU.
#pragma once

namespace hostwarp::math {

template <class Real>
struct Format;
template <>
struct Format<float> {
  using Bits = unsigned;
  using SignedBits = int;
  static constexpr int kFraction = 23, kBias = 127;
};
template <>
struct Format<double> {
  using Bits = unsigned long long;
  using SignedBits = long long;
  static constexpr int kFraction = 52, kBias = 1023;
};

template <class Real>
using Bits = typename Format<Real>::Bits;
template <class Real>
constexpr int kFraction = Format<Real>::kFraction;
template <class Real>
constexpr int kBias = Format<Real>::kBias;
template <class Real>
constexpr bool kIsFloat = sizeof(Real) == 4;
template <class Real>
constexpr Real kInfinity = __builtin_inff();
// The NaN that the GPU produces.
template <class Real>
constexpr Real kNan = kIsFloat<Real> ? __builtin_nanf("0x3fffff") : -__builtin_nanf("");

template <class Real>
constexpr Bits<Real> bitsOf(Real x) {
  return __builtin_bit_cast(Bits<Real>, x);
}
template <class Real>
constexpr Real fromBits(Bits<Real> bits) {
  return __builtin_bit_cast(Real, bits);
}
template <class Real>
constexpr Real twoTo(int exponent) {
  return fromBits<Real>(Bits<Real>(exponent + kBias<Real>) << kFraction<Real>);
}

// Adding this rounds a small number to an integer, and leaves that in the low bits of the sum.
template <class Real>
constexpr Real kRounder = Real(1.5) * twoTo<Real>(kFraction<Real>);

#define HOSTWARP_INSTRUCTION(name)                              \
  inline float name(float x) { return __builtin_##name##f(x); } \
  inline double name(double x) { return __builtin_##name(x); }
HOSTWARP_INSTRUCTION(fabs)
HOSTWARP_INSTRUCTION(sqrt)
HOSTWARP_INSTRUCTION(rint)
HOSTWARP_INSTRUCTION(trunc)
#undef HOSTWARP_INSTRUCTION
inline float fma(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
inline double fma(double a, double b, double c) { return __builtin_fma(a, b, c); }
inline float copysign(float size, float sign) { return __builtin_copysignf(size, sign); }
inline double copysign(double size, double sign) { return __builtin_copysign(size, sign); }

template <class Real>
bool isNan(Real x) {
  return __builtin_isnan(x);
}
template <class Real>
bool isFinite(Real x) {
  return fabs(x) < kInfinity<Real>;
}
template <class Real>
bool hasMinus(Real x) {
  return typename Format<Real>::SignedBits(bitsOf(x)) < 0;
}

// These two keep a NaN in `x`.
template <class Number>
Number atMost(Number x, Number limit) {
  return limit < x ? limit : x;
}
template <class Number>
Number atLeast(Number x, Number limit) {
  return limit > x ? limit : x;
}

template <class Real, int kTerms>
Real polynomial(Real x, const Real (&terms)[kTerms]) {
  Real value = terms[kTerms - 1];
#pragma GCC unroll 32
  for (int i = kTerms - 2; i >= 0; --i) value = fma(value, x, terms[i]);
  return value;
}

// x + x^3 P(x^2)
template <class Real, int kTerms>
Real oddPolynomial(Real x, const Real (&terms)[kTerms]) {
  const Real square = x * x;
  return fma(x * square, polynomial(square, terms), x);
}

// The unevaluated sum of a number and a much smaller one.
template <class Real>
struct Wide {
  Real high, low = 0;

  Real rounded() const { return high + low; }

  // Exact. The first needs |a| >= |b|.
  static Wide orderedSum(Real a, Real b) { return {a + b, b - ((a + b) - a)}; }
  static Wide sum(Real a, Real b) {
    const Real high = a + b, ofB = high - a;
    return {high, (a - (high - ofB)) + (b - ofB)};
  }
  static Wide product(Real a, Real b) { return {a * b, fma(a, b, -(a * b))}; }

  friend Wide operator-(Wide a) { return {-a.high, -a.low}; }
  friend Wide operator+(Wide a, Real b) {
    const Wide highs = sum(a.high, b);
    return orderedSum(highs.high, highs.low + a.low);
  }
  friend Wide operator+(Wide a, Wide b) {
    const Wide highs = sum(a.high, b.high);
    return orderedSum(highs.high, highs.low + (a.low + b.low));
  }
  friend Wide operator-(Wide a, Wide b) { return a + -b; }
  friend Wide operator*(Wide a, Real b) {
    const Wide highs = product(a.high, b);
    return {highs.high, fma(a.low, b, highs.low)};
  }
  friend Wide operator*(Wide a, Wide b) {
    const Wide most = a * b.high;
    return {most.high, fma(a.high, b.low, most.low)};
  }
  friend Wide operator/(Wide a, Wide b) {
    const Real inverse = 1 / b.high, high = a.high * inverse;
    return {high, (fma(-high, b.high, a.high) + fma(-high, b.low, a.low)) * inverse};
  }
};

}  // namespace hostwarp::math
