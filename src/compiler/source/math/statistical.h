// The error function, the normal distribution and the gamma function.
#pragma once

#include "exponential.h"
#include "trigonometric.h"

namespace hostwarp::math {

constexpr double kRootPi = 1.7724538509055160, kRootTwo = 1.4142135623730951;

template <class Real>
Real erf(Real x) {
  const Real size = fabs(x), small = fma(size, polynomial(x * x, Table<Real>::kErf), size);
  const Real past = atMost<Real>(size, kIsFloat<Real> ? 4 : 6) - 1;
  const Real large = 1 - exp(polynomial(past, Table<Real>::kErfTail));
  return copysign(size < 1 ? small : large, x);
}

// Of 0 <= x <= 2^30. Each division is corrected by its residual.
template <class Real>
Real erfcxOfPositive(Real x) {
  const Real inverse = 1 / (x + 4), rough = (x - 4) * inverse;
  const Real t = fma(fma(rough, -x, fma(rough + 1, Real(-4), x)), inverse, rough);
  const Real p = polynomial(t, Table<Real>::kErfcx);
  const Real share = 1 / fma(x, Real(2), Real(1)), q = fma(p, share, share);
  return fma((p - q) + fma(q, -2 * x, Real(1)), share, q);
}

template <class Real>
Real erfcx(Real x) {
  const Real size = fabs(x), near = erfcxOfPositive(size), far = Real(1 / kRootPi) / size;
  const Real value = size > twoTo<Real>(30) ? far : near;
  if (x < 0) return exp(Wide<Real>::product(x, x), Real(2)) - value;
  return value;
}

template <class Real>
Real erfc(Real x) {
  const Real size = atMost<Real>(fabs(x), 30);
  const Real tail = exp(Wide<Real>::product(size, -size), erfcxOfPositive(size));
  return x < 0 ? 2 - tail : tail;
}

template <class Real>
Real normcdf(Real x) {
  const Real size = atMost<Real>(fabs(x), 40);
  const Real tail =
      exp(Wide<Real>::product(size, size / -2), erfcxOfPositive(size * Real(kRootTwo / 2)) / 2);
  return x > 0 ? 1 - tail : tail;
}

// The x >= 0 with erf(x) = value and erfc(x) = rest. The first guess is good enough for a float.
template <class Real>
double inverseErf(double value, double rest) {
  const double w = -log(rest * (2 - rest));
  double x = value * polynomial(w - 3, Table<double>::kErfinv);
  if (!(w < 6.25)) [[unlikely]]
    x = sqrt(w) * polynomial(1 / sqrt(w), Table<double>::kErfinvTail);
  if constexpr (!kIsFloat<Real>) {  // One step of Halley's method.
    const double growth = exp(Wide<double>::product(x, x / 2));
    const double miss = value < 0.6 ? (erf(x) - value) * growth * growth
                                    : fma(rest * growth, growth, -erfcxOfPositive(x));
    const double step = miss * (kRootPi / 2);
    x -= step / fma(x, step, 1.0);
  }
  return rest == 0 ? kInfinity<double> : x;
}

template <class Real>
Real erfinv(Real x) {
  const double size = fabs(x);
  return copysign(Real(inverseErf<Real>(size, 1 - size)), x);
}

template <class Real>
double inverseErfc(double x) {
  return negatedIf(x > 1, inverseErf<Real>(fabs(1 - x), x > 1 ? 2 - x : x));
}

template <class Real>
Real erfcinv(Real x) {
  return inverseErfc<Real>(x);
}
template <class Real>
Real normcdfinv(Real x) {
  return 0 - kRootTwo * inverseErfc<Real>(2.0 * x);
}

inline Wide<double> wideLog(Wide<double> x) { return wideLog(x.high) + x.low / x.high; }

// log|gamma(x)|, away from the poles: Stirling's series, once x has been moved above 10.
inline Wide<double> wideLogGamma(double x) {
  using Constants = Table<double>;
  const bool reflected = x < -10;
  Wide<double> z = reflected ? Wide<double>::sum(1, -x) : Wide<double>{x};
  Wide<double> factors{reflected ? sinpi(x) : 1};
  // Scaled, so that a subnormal factor loses nothing.
  for (factors = factors * 0x1p100; z.high < 10; z = z + 1.0) factors = factors * z;
  const Wide<double> logZ = wideLog(z);
  const double inverse = 1 / z.high;
  const Wide<double> series = z * (logZ + -1.0) - logZ * 0.5 + Constants::kLnRootTwoPi +
                              inverse * polynomial(inverse * inverse, Constants::kStirling);
  return (reflected ? Constants::kLnPi - series : series) + Constants::kLn2 * 100.0 -
         wideLog(factors.high < 0 ? -factors : factors);
}

inline bool isGammaPole(double x) { return (x <= 0) && (trunc(x) == x); }

inline double tgamma(double x) {
  const double size = exp(wideLogGamma(atMost(x, 172.0)));
  const bool negative = (x < 0) && (trunc(trunc(x) / 2) == trunc(x) / 2);
  return x == 0 ? 1 / x : isGammaPole(x) || isNan(x) ? kNan<double> : negatedIf(negative, size);
}

inline double lgamma(double x) {
  if (fabs(x - 1) < 0.125) return (x - 1) * polynomial(x - 1, Table<double>::kGammaNearOne) + 0;
  if (fabs(x - 2) < 0.125) return (x - 2) * polynomial(x - 2, Table<double>::kGammaNearTwo);
  const double value = wideLogGamma(x).high;
  return isNan(x) ? x : isGammaPole(x) || !isFinite(value) ? kInfinity<double> : value;
}

}  // namespace hostwarp::math
