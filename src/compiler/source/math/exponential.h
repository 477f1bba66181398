// Exponentials, logarithms, powers and the hyperbolic functions.
#pragma once

#include "coefficients.h"

namespace hostwarp::math {

// Past this power of two, every result is zero or infinite.
template <class Real>
constexpr Real kExponentLimit = kBias<Real> + kFraction<Real> + 3;

// x = n * log(2) + rest, in a logarithm of any base.
template <class Real>
class Octaves {
 public:
  Octaves(Real x, Wide<Real> log2) {
    const Real limit = kExponentLimit<Real> * log2.high;
    x = atMost(atLeast(x, -limit), limit);
    biased_ = fma(x, 1 / log2.high, kOffset);
    const Real n = biased_ - kOffset;
    rest = {fma(n, -log2.high, x), n * -log2.low};
  }

  // x * 2^(n + extra), in two steps so that neither factor leaves the normal range.
  Real scale(Real x, int extra = 0) const {
    const Bits<Real> both = bitsOf(biased_) + extra, first = both >> 1;
    return x * fromBits<Real>(first << kFraction<Real>) *
           fromBits<Real>((both - first) << kFraction<Real>);
  }

  Wide<Real> rest;  // Its low part may overlap its high one.

 private:
  static constexpr Real kOffset = kRounder<Real> + 2 * kBias<Real>;
  Real biased_;
};

template <class Real>
Real expNearZero(Real r) {
  return fma(fma(polynomial(r, Table<Real>::kExp), r, Real(1)), r, Real(1));
}

// exp(r) - 1 - r.high
template <class Real>
Real expTail(Wide<Real> r) {
  return fma(r.high * r.high, polynomial(r.high, Table<Real>::kExp), fma(r.low, r.high, r.low));
}

// Close enough that a result which the format holds comes out exactly.
template <class Real>
Real expNearZero(Wide<Real> r) {
  r = Wide<Real>::orderedSum(r.high, r.low);
  return 1 + (r.high + expTail(r));
}

// exp(x) * 2^extra
template <class Real>
Real exp(Real x, int extra = 0) {
  const Octaves<Real> octaves(x, Table<Real>::kLn2);
  return octaves.scale(expNearZero(octaves.rest.rounded()), extra);
}

template <class Real>
Real exp(Wide<Real> x, Real factor = 1) {
  Octaves<Real> octaves(x.high, Table<Real>::kLn2);
  octaves.rest.low += fabs(x.high) < kExponentLimit<Real> ? x.low : 0;
  return octaves.scale(expNearZero(octaves.rest) * factor);
}

template <class Real>
Real exp2(Real x) {
  const Octaves<Real> octaves(x, {1});
  return octaves.scale(expNearZero(octaves.rest.high * Table<Real>::kLn2.high));
}

template <class Real>
Real exp10(Real x) {
  const Octaves<Real> octaves(x, Table<Real>::kLog10Of2);
  return octaves.scale(expNearZero(octaves.rest * Table<Real>::kLn10));
}

// (exp(x) - 1) / 2, which is finite wherever exp(x) - 1 is.
template <class Real>
Wide<Real> halfExpm1(Real x) {
  const Real limit = (kBias<Real> + Real(1.2)) * Table<Real>::kLn2.high;
  const Octaves<Real> octaves(atMost(x, limit), Table<Real>::kLn2);
  const Wide<Real> r = Wide<Real>::orderedSum(octaves.rest.high, octaves.rest.low);
  const Real power = octaves.scale(1, -1);
  return Wide<Real>::sum(power, -0.5) + Wide<Real>{power * r.high, power * expTail(r)};
}

template <class Real>
Real expm1(Real x) {
  const Real value = 2 * halfExpm1(x).high;
  return fabs(x) < twoTo<Real>(-kFraction<Real> - 2) ? x : value;
}

// x = 2^exponent * (1 + fraction), where 1 + fraction is within a factor of sqrt(2) of 1.
template <class Real>
struct LogParts {
  explicit LogParts(Real x) {
    using Signed = typename Format<Real>::SignedBits;
    const bool subnormal = x < twoTo<Real>(1 - kBias<Real>);
    const Bits<Real> bits = bitsOf(x * (subnormal ? twoTo<Real>(kFraction<Real>) : 1));
    const Signed shift = Signed(bits - bitsOf(Real(0.70710678))) >> kFraction<Real>;
    exponent = Real(int(shift)) - (subnormal ? Real(kFraction<Real>) : 0);
    fraction = fromBits<Real>(bits - (Bits<Real>(shift) << kFraction<Real>)) - 1;
  }

  // log(1 + fraction) - fraction
  Real tail() const {
    const Real f = fraction;
    if constexpr (kIsFloat<Real>) {
      return f * f * polynomial(f, Table<Real>::kLogNearOne);
    } else {
      const Real s = f / (2 + f), z = s * s, halfSquare = 0.5 * f * f;
      return fma(s, fma(2 * z, polynomial(z, Table<Real>::kLogRatio), halfSquare), -halfSquare);
    }
  }

  Real natural(Real tail) const {
    constexpr Wide<Real> kLn2 = Table<Real>::kLn2;
    return fma(exponent, kLn2.high, fraction + fma(exponent, kLn2.low, tail));
  }

  // log(1 + fraction) * factor + small
  Real scaled(Wide<Real> factor, Real small) const {
    return fma(fraction, factor.high, fma(tail(), factor.high, fma(fraction, factor.low, small)));
  }

  Real exponent, fraction;
};

// `value`, unless the logarithm of x is infinite or undefined.
template <class Real>
Real orSpecialLog(Real x, Real value) {
  const Real special = x == 0 ? -kInfinity<Real> : kNan<Real>;
  return x > 0 ? (x < kInfinity<Real> ? value : x) : special;
}

template <class Real>
Real log(Real x) {
  const LogParts<Real> parts(x);
  return orSpecialLog(x, parts.natural(parts.tail()));
}

template <class Real>
Real log2(Real x) {
  const LogParts<Real> parts(x);
  return orSpecialLog(x, parts.exponent + parts.scaled(Table<Real>::kLog2E, -0.0));
}

template <class Real>
Real log10(Real x) {
  constexpr Wide<Real> kOctave = Table<Real>::kLog10Of2;
  const LogParts<Real> parts(x);
  const Real rest = parts.scaled(Table<Real>::kLog10E, parts.exponent * kOctave.low);
  return orSpecialLog(x, fma(parts.exponent, kOctave.high, rest));
}

template <class Real>
Real log1p(Real x) {
  const Wide<Real> sum = Wide<Real>::sum(x, 1);
  LogParts<Real> parts(sum.high);
  const bool nearZero = parts.exponent == 0;
  parts.fraction = nearZero ? x : parts.fraction;
  const Real lost = sum.low / sum.high;
  const Real value = parts.natural(parts.tail() + (nearZero ? 0 : lost));
  return orSpecialLog(sum.high, copysign(value, x));
}

// Of a positive, finite x. Has about ten more bits than the format.
template <class Real>
Wide<Real> wideLog(Real x) {
  const LogParts<Real> parts(x);
  const Wide<Real> s = Wide<Real>{parts.fraction} / Wide<Real>::orderedSum(2, parts.fraction);
  const Wide<Real> z = s * s;
  const Wide<Real> third = Table<Real>::kThird + z.high * polynomial(z.high, Table<Real>::kLogWide);
  const Wide<Real> half = s + s * z * third;
  return Table<Real>::kLn2 * parts.exponent + Wide<Real>{2 * half.high, 2 * half.low};
}

template <class Real>
Real pow(Real x, Real y) {
  if (y == 2) return x * x;
  const Real size = fabs(x);
  Wide<Real> logarithm = wideLog(size);
  logarithm.high = orSpecialLog(size, logarithm.high);
  const Real power = exp(logarithm * y);
  const bool whole = trunc(y) == y, odd = whole && (trunc(y / 2) != y / 2);
  const bool undefined = (x < 0) && isFinite(x) && !whole;
  const bool one = (x == 1) || (y == 0) || ((x == -1) && (fabs(y) == kInfinity<Real>));
  return one ? 1 : undefined ? kNan<Real> : copysign(power, odd ? x : 1);
}

template <class Real>
Real powi(Real x, int exponent) {
  Real power = 1;
  for (unsigned rest = exponent < 0 ? 0u - exponent : exponent; rest != 0; rest /= 2, x *= x)
    power *= rest % 2 ? x : 1;
  return exponent < 0 ? 1 / power : power;
}

template <class Real>
Real cosh(Real x) {
  const Real half = exp(fabs(x), -1);
  return half + Real(0.25) / half;
}

template <class Real>
Real sinh(Real x) {
  const Real size = fabs(x), half = exp(size, -1);
  const Real small = oddPolynomial(size, Table<Real>::kSinh), large = half - Real(0.25) / half;
  return copysign(size < 1 ? small : large, x);
}

inline float tanh(float x) {
  const float size = fabs(x);
  const float small = oddPolynomial(size, Table<float>::kTanh), large = 1 - 2 / (exp(2 * size) + 1);
  return copysign(size < 0.6f ? small : large, x);
}

inline double tanh(double x) {
  const Wide<double> half = halfExpm1(2 * atMost(fabs(x), 20.0));
  return copysign((half / (half + 1.0)).rounded(), x);
}

// log(1 + excess), or log(2x) where x is so large that the two agree.
template <class Real>
Real inverseHyperbolic(Real x, Real excess) {
  const bool large = x > twoTo<Real>(kFraction<Real>);
  return log1p(large ? x : excess) + (large ? Table<Real>::kLn2.high : 0);
}

template <class Real>
Real asinh(Real x) {
  const Real size = fabs(x), root = sqrt(fma(x, x, Real(1)));
  return copysign(inverseHyperbolic(size, fma(size, size / (1 + root), size)), x);
}

template <class Real>
Real acosh(Real x) {
  const Real above = x - 1, value = inverseHyperbolic(x, above + sqrt(fma(above, x, above)));
  return x < 1 ? kNan<Real> : value;
}

template <class Real>
Real atanh(Real x) {
  const Real size = fabs(x), twice = 2 * size;
  const Real value = log1p(fma(twice, size / (1 - size), twice)) / 2;
  return size > 1 ? kNan<Real> : copysign(value, x);
}

}  // namespace hostwarp::math
