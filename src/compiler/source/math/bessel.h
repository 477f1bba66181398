// Bessel functions: power series for small arguments, and Hankel's expansions for large ones.
#pragma once

#include "statistical.h"

namespace hostwarp::math {

constexpr double kHankelFrom = 20;

// The terms are (x/2)^order (sign x^2/4)^k / (k! (k + order)!). They cancel, so they are summed at
// double width.
struct BesselSeries {
  BesselSeries(int order, double x, double sign) {
    const Wide<double> ratio = Wide<double>::product(x / 2, sign * x / 2), one{1};
    Wide<double> term{order ? x / 2 : 1}, harmonics{double(order)};
    for (double k = 1; fabs(term.high) > 0x1p-80 * fabs(plain.high); ++k) {
      plain = plain + term;
      weighted = weighted + term * harmonics;
      term = term * ratio / Wide<double>{k * (k + order)};
      harmonics = harmonics + one / Wide<double>{k} + one / Wide<double>{k + order};
    }
  }

  Wide<double> plain{0};
  Wide<double> weighted{0};  // By the harmonic numbers of k and of k + order.
};

// The sums of the even and of the odd terms. With sign -1 each sum alternates.
struct HankelSeries {
  HankelSeries(int order, double x, double sign) {
#pragma GCC unroll 1
    for (double k = 29; k > 0; k -= 2) {
      const auto factor = [&](double j) {
        return (4 * order - (2 * j - 1) * (2 * j - 1)) / (8 * j) / x;
      };
      even = fma(sign * factor(k) * factor(k + 1), even, 1.0);
      odd = factor(k) * fma(sign * factor(k + 1), odd, 1.0);
    }
  }

  double even = 0, odd = 0;
};

// J or Y of order 0 or 1.
inline double oscillation(int order, double x, bool secondKind) {
  double sin, cos;
  sincos(x, &sin, &cos);
  const double phaseCos = order ? sin - cos : sin + cos, phaseSin = order ? -sin - cos : sin - cos;
  const HankelSeries series(order, x, -1);
  const double wave = secondKind ? series.even * phaseSin + series.odd * phaseCos
                                 : series.even * phaseCos - series.odd * phaseSin;
  return x == kInfinity<double> ? 0 : wave / (kRootPi * sqrt(x));
}

inline double besselJ(int order, double x) {
  const double size = fabs(x);
  const double value = size < kHankelFrom ? BesselSeries(order, size, -1).plain.high
                                          : oscillation(order, size, false);
  return negatedIf(order && hasMinus(x), value);
}

inline double besselY(int order, double x) {
  using Constants = Table<double>;
  if (!(x < kHankelFrom)) return oscillation(order, x, true);
  if (x <= 0) return orSpecialLog(x, x);
  if (order && x < 0x1p-60) return -Constants::kTwoOverPi.high / x;
  const BesselSeries series(order, x, -1);
  Wide<double> sum =
      (wideLog(x) - Constants::kLn2 + Constants::kEuler) * series.plain - series.weighted * 0.5;
  if (order) sum = sum - Wide<double>{1} / Wide<double>{x};
  return (sum * Constants::kTwoOverPi).rounded();
}

inline double besselI(int order, double x) {
  const double size = atMost(fabs(x), 1000.0);
  if (size < kHankelFrom)
    return negatedIf(order && hasMinus(x), BesselSeries(order, size, 1).plain.high);
  const HankelSeries series(order, size, 1);
  const double factor = (series.even - series.odd) / (kRootPi * sqrt(2 * size));
  return negatedIf(order && hasMinus(x), exp(Wide<double>{size}, factor));
}

// From orders 0 and 1 up to `order`.
inline double climb(int order, double x, double previous, double current) {
  for (int k = 1; k < order && isFinite(current); ++k) {
    const double next = fma(2.0 * k / x, current, -previous);
    previous = current;
    current = next;
  }
  return order == 0 ? previous : current;
}

inline double yn(int order, double x) {
  return order < 0 ? kNan<double> : climb(order, x, besselY(0, x), besselY(1, x));
}

// The upward recurrence is stable only up to order x. Beyond that, the ratios of successive orders
// come from a downward recurrence.
inline double jn(int order, double x) {
  if (order < 0 || isNan(x)) return kNan<double>;
  const double size = fabs(x);
  const int stable = size < order ? int(size) : order;
  double value = climb(stable, size, besselJ(0, size), besselJ(1, size)), ratio = 0;
  for (double k = order + rint(20 + sqrt(40.0 * order)); stable < order && k > stable; --k) {
    ratio = size / fma(-size, ratio, 2 * k);
    value *= k <= order ? ratio : 1;
  }
  return negatedIf(order % 2 != 0 && hasMinus(x), value);
}

}  // namespace hostwarp::math
