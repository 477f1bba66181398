// Sine, cosine, tangent and their inverses.
#pragma once

#include "coefficients.h"

namespace hostwarp::math {

// quarters * pi/2 + rest. `Rest` is a number or, where the bound demands it, a wide one.
template <class Rest>
struct Angle {
  unsigned quarters;
  Rest rest;
};

// Multiplies by the first `digits` of 2/pi exactly, and drops whole turns on the way.
inline Angle<Wide<double>> reduceHuge(double x, int digits) {
  double quarters = 0;
  Wide<double> rest{0};
  const auto add = [&](double part) {
    const Wide<double> sum = Wide<double>::sum(rest.high, part - 4 * rint(part / 4));
    quarters += rint(sum.high);
    rest = Wide<double>::sum(sum.high - rint(sum.high), sum.low + rest.low);
  };
#pragma GCC unroll 1
  for (int i = 0; i < digits; ++i) {
    const Wide<double> part = Wide<double>::product(x * 0x1p-200, kTwoOverPiDigits[i]);
    add(part.high);
    add(part.low);
  }
  return {unsigned(bitsOf(quarters + kRounder<double>)), rest * Table<double>::kPi * 0.5};
}

// Both take x >= 0.
inline Angle<float> reduce(float x) {
  if (x > 0x1p16f) [[unlikely]] {
    const Angle<Wide<double>> angle = reduceHuge(x, 4);
    return {angle.quarters, float(angle.rest.high)};
  }
  const float biased = fma(x, Table<float>::kTwoOverPi.high, kRounder<float>);
  for (const float part : Table<float>::kHalfPi) x = fma(biased - kRounder<float>, -part, x);
  return {bitsOf(biased), x};
}

inline Angle<Wide<double>> reduce(double x) {
  if (x > 0x1p31) [[unlikely]]
    return reduceHuge(x, sizeof kTwoOverPiDigits / sizeof(double));
  const auto& halfPi = Table<double>::kHalfPi;
  const double biased = fma(x, Table<double>::kTwoOverPi.high, kRounder<double>);
  const double n = biased - kRounder<double>;
  return {unsigned(bitsOf(biased)),
          Wide<double>{halfPi[1], halfPi[2]} * -n + fma(n, -halfPi[0], x)};
}

template <class Real>
Angle<Wide<Real>> reduceHalfTurns(Real x) {
  x -= 2 * rint(x / 2);
  const Real biased = fma(x, Real(2), kRounder<Real>);
  return {unsigned(bitsOf(biased)), Table<Real>::kPi * fma(biased - kRounder<Real>, Real(-0.5), x)};
}

inline float sinNearZero(float r) { return oddPolynomial(r, Table<float>::kSin); }
inline float cosNearZero(float r) {
  return fma(r * r, polynomial(r * r, Table<float>::kCos), 1.0f);
}

template <class Real>
Wide<Real> sinNearZero(Wide<Real> r) {
  const Real z = r.high * r.high;
  const Real small = fma(r.high * z, polynomial(z, Table<Real>::kSin), fma(r.low, z / -2, r.low));
  return Wide<Real>::orderedSum(r.high, small);
}

template <class Real>
Wide<Real> cosNearZero(Wide<Real> r) {
  const Wide<Real> z = r * r;
  return Wide<Real>::orderedSum(1, fma(z.high, polynomial(z.high, Table<Real>::kCos), z.low / -2));
}

inline float leading(float x) { return x; }
template <class Real>
Real leading(Wide<Real> x) {
  return x.high;
}

template <class Real>
Real negatedIf(bool negate, Real x) {
  return fromBits<Real>(bitsOf(x) ^ Bits<Real>(negate) << (8 * sizeof x - 1));
}

// The sine of `angle` plus some quarter turns.
template <class Rest>
auto sine(Angle<Rest> angle, unsigned quarters) {
  const auto even = leading(sinNearZero(angle.rest)), odd = leading(cosNearZero(angle.rest));
  quarters += angle.quarters;
  return negatedIf(quarters & 2, quarters & 1 ? odd : even);
}

template <class Real>
Real sin(Real x) {
  return negatedIf(hasMinus(x), sine(reduce(fabs(x)), 0));
}
template <class Real>
Real cos(Real x) {
  return sine(reduce(fabs(x)), 1);
}
// Adding zero makes a zero positive.
template <class Real>
Real sinpi(Real x) {
  return negatedIf(hasMinus(x), sine(reduceHalfTurns(fabs(x)), 0) + 0);
}
template <class Real>
Real cospi(Real x) {
  return sine(reduceHalfTurns(fabs(x)), 1) + 0;
}

template <class Real>
void sincos(Real x, Real* sin, Real* cos) {
  const auto angle = reduce(fabs(x));
  *sin = negatedIf(hasMinus(x), sine(angle, 0));
  *cos = sine(angle, 1);
}

template <class Real>
void sincospi(Real x, Real* sin, Real* cos) {
  *sin = sinpi(x);
  *cos = cospi(x);
}

template <class Real>
Real tan(Real x) {
  const auto angle = reduce(fabs(x));
  const auto sin = sinNearZero(angle.rest), cos = cosNearZero(angle.rest);
  const bool odd = angle.quarters & 1;
  const Wide<Real> ratio{(odd ? cos : sin) / (odd ? sin : cos)};
  return negatedIf(odd != hasMinus(x), ratio.rounded());
}

// quarters * pi/2 - angle
template <class Real>
Real complement(Real quarters, Real angle) {
  return fma(quarters, Table<Real>::kHalfPi[0], fma(quarters, Table<Real>::kHalfPi[1], -angle));
}

// asin(size) up to a half, and acos(size) from there on.
template <class Real>
Real nearerArc(Real size) {
  const bool far = size > Real(0.5);
  const Real rest = fma(size, Real(-0.5), Real(0.5)), root = sqrt(rest);
  const Real z = far ? rest : size * size, s = far ? 2 * root : size;
  return fma(s * z, polynomial(z, Table<Real>::kAsin), s);
}

template <class Real>
Real asin(Real x) {
  const Real arc = nearerArc(fabs(x)), rest = complement<Real>(1, arc);
  return copysign(fabs(x) > Real(0.5) ? rest : arc, x);
}

template <class Real>
Real acos(Real x) {
  const Real arc = nearerArc(fabs(x));
  const bool farBelow = x < Real(-0.5);
  const Real rest = complement<Real>(farBelow ? 2 : 1, farBelow ? arc : copysign(arc, x));
  return x > Real(0.5) ? arc : rest;
}

template <class Real>
Real atan2(Real y, Real x) {
  const Real rise = fabs(y), run = fabs(x);
  const bool steep = rise > run;
  const Real ratio = (steep ? run : rise) / (steep ? rise : run), tie = rise == 0 ? 0 : 1;
  const Real arc = oddPolynomial(rise == run ? tie : ratio, Table<Real>::kAtan);
  const Real rest = complement<Real>(steep ? 1 : 2, steep ? copysign(arc, x) : arc);
  return copysign(steep || hasMinus(x) ? rest : arc, y);
}

template <class Real>
Real atan(Real x) {
  return atan2(x, Real(1));
}

}  // namespace hostwarp::math
