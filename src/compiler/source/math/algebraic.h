// Roots, norms, remainders, and the functions that take numbers apart.
#pragma once

#include "exponential.h"

namespace hostwarp::math {

template <class Real>
bool isOrdinary(Real x) {
  return (x != 0) && isFinite(x);
}

template <class Real>
Real frexp(Real x, int* exponent) {
  constexpr int kShift = kFraction<Real>, kHalf = kBias<Real> - 1;
  const bool subnormal = fabs(x) < twoTo<Real>(-kHalf);
  const Bits<Real> bits = bitsOf(fabs(x) * (subnormal ? twoTo<Real>(kShift) : 1));
  const int shift = int(bits >> kShift) - kHalf;
  *exponent = isOrdinary(x) ? shift - (subnormal ? kShift : 0) : 0;
  return isOrdinary(x) ? copysign(fromBits<Real>(bits - (Bits<Real>(shift) << kShift)), x) : x;
}

template <class Real>
int ilogb(Real x) {
  int exponent;
  frexp(x, &exponent);
  return isOrdinary(x) ? exponent - 1 : fabs(x) == kInfinity<Real> ? __INT_MAX__ : -__INT_MAX__ - 1;
}

template <class Real>
Real logb(Real x) {
  return orSpecialLog(fabs(x), Real(ilogb(x)));
}

// Only the last multiplication can round.
template <class Real>
Real ldexp(Real x, int exponent) {
  constexpr int kLimit = kExponentLimit<Real>;
  int own;
  x = frexp(x, &own);
  exponent = own + atMost(atLeast(exponent, -2 * kLimit), 2 * kLimit);
  exponent = atMost(atLeast(exponent, -kLimit), kLimit);
  return x * twoTo<Real>(exponent / 2) * twoTo<Real>(exponent - exponent / 2);
}

template <class Real>
Real modf(Real x, Real* whole) {
  *whole = trunc(x);
  return copysign(x == *whole ? 0 : x - *whole, x);
}

template <class Real>
Real round(Real x) {
  return trunc(x + copysign(fromBits<Real>(bitsOf(Real(0.5)) - 1), x));
}

template <class Real>
Real fdim(Real x, Real y) {
  return x <= y ? 0 : x - y;
}

template <class Real>
Real nextafter(Real x, Real y) {
  const Real step = fromBits<Real>(bitsOf(x) + ((x < y) == (x > 0) ? 1 : -1));
  const Real least = copysign(fromBits<Real>(1), y);
  return isNan(x) || isNan(y) ? kNan<Real> : x == y ? y : x == 0 ? least : step;
}

// Long division, where each digit is nearly as wide as the format. Exact.
template <class Real>
Real fmod(Real x, Real y) {
  constexpr Real kDigit = twoTo<Real>(kFraction<Real> - 1);
  const Real divisor = fabs(y);
  const auto reduce = [](Real rest, Real by) {
    rest = fma(-trunc(rest / by), by, rest);
    return rest < 0 ? rest + by : rest;
  };
  Real rest = fabs(x);
  if ((rest > divisor * kDigit) && isOrdinary(x) && (divisor > 0)) [[unlikely]] {
    Real scaled = divisor;
    while (rest > scaled * kDigit) scaled *= kDigit;
    for (; scaled > divisor; scaled /= kDigit) rest = reduce(rest, scaled);
  }
  const Real last = reduce(rest, divisor);
  return copysign(rest < divisor ? rest : last, x);
}

// `quotient` gets the sign and the low three bits.
template <class Real>
Real remquo(Real x, Real y, int* quotient) {
  const Real divisor = fabs(y);
  Real rest = fmod(fabs(x), 8 * divisor);
  int bits = 0;
  for (int bit = 4; bit > 0; bit /= 2) {
    const bool fits = rest >= Real(bit) * divisor;
    rest -= fits ? Real(bit) * divisor : 0;
    bits += fits ? bit : 0;
  }
  const bool over = (rest > divisor - rest) || ((rest == divisor - rest) && (bits % 2 != 0));
  rest -= over ? divisor : 0;
  bits = (bits + over) % 8;
  *quotient = hasMinus(x) != hasMinus(y) ? -bits : bits;
  return hasMinus(x) ? -rest : rest;
}

template <class Real>
Real remainder(Real x, Real y) {
  int quotient;
  return remquo(x, y, &quotient);
}

// Each refines a rough root by one step of Newton's method.
template <class Real>
Real cbrt(Real x) {
  const Real size = fabs(x), root = exp2(log2(size) * Table<Real>::kThird.high);
  const Real better = fma(size / (root * root) - root, Table<Real>::kThird.high, root);
  return isOrdinary(x) ? copysign(better, x) : x;
}

template <class Real>
Real rcbrt(Real x) {
  const Real size = fabs(x), root = exp2(log2(size) * -Table<Real>::kThird.high);
  const Real miss = fma(size * root * root, -root, Real(1));
  return copysign(isOrdinary(x) ? fma(root * miss, Table<Real>::kThird.high, root) : root, x);
}

// The length of a vector, or its reciprocal. Scaling keeps the squares in range.
template <bool kReciprocal, class Real>
Real norm(int count, const Real* parts) {
  constexpr Real kLarge = twoTo<Real>(kBias<Real> / 3), kScale = twoTo<Real>(kBias<Real> * 7 / 10);
  Real largest = 0;
  for (int i = 0; i < count; ++i) largest = atLeast(largest, fabs(parts[i]));
  const Real scale = largest > kLarge ? 1 / kScale : largest < 1 / kLarge ? kScale : 1;
  if constexpr (kReciprocal) {
    Wide<Real> sum{0};
    for (int i = 0; i < count; ++i)
      sum = sum + Wide<Real>::product(parts[i] * scale, parts[i] * scale);
    const Real rough = 1 / sqrt(sum.high), miss = (-(sum * rough * rough) + Real(1)).high;
    const Real value = (sum.high == 0 ? rough : fma(rough / 2, miss, rough)) * scale;
    return largest == kInfinity<Real> ? 0 : value;
  } else {
    Real sum = 0;
    for (int i = 0; i < count; ++i) sum = fma(parts[i] * scale, parts[i] * scale, sum);
    return largest == kInfinity<Real> ? largest : sqrt(sum) * (1 / scale);
  }
}

template <bool kReciprocal, class Real, class... Others>
Real normOf(Real first, Others... others) {
  const Real parts[] = {first, others...};
  return norm<kReciprocal>(1 + sizeof...(others), parts);
}

}  // namespace hostwarp::math
