// The device math library, built for the host, against long double and CUDA's documented bounds.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <random>
#include <vector>

#include "compiler/source/math/library.cpp"  // NOLINT(bugprone-suspicious-include)

namespace {

using namespace doubles;
using namespace floats;
using Exact = long double;
using Reference = std::function<Exact(Exact, Exact)>;

const Exact kPi = acosl(-1);
// Set HOSTWARP_MATH_SAMPLES for a longer search.
const char* const kSamplesSetting = std::getenv("HOSTWARP_MATH_SAMPLES");
const size_t kSamples = kSamplesSetting ? std::strtoul(kSamplesSetting, nullptr, 10) : 4000;

// Special values first; then any bits, moderate sizes, and the neighbours of integers.
template <class Number>
std::vector<Number> operands(unsigned seed) {
  using Limits = std::numeric_limits<Number>;
  const std::vector<Number> special = {0,
                                       0.5,
                                       1,
                                       2,
                                       3,
                                       1000,
                                       Limits::denorm_min(),
                                       Limits::min(),
                                       Limits::max(),
                                       Limits::infinity(),
                                       Limits::quiet_NaN()};
  const size_t signedCount = 2 * special.size();
  std::vector<Number> values;
  for (size_t i = 0; i < signedCount * signedCount; ++i) {
    const size_t pick = seed % 2 ? i % signedCount : i / signedCount;
    values.push_back(special[pick / 2] * (pick % 2 ? -1 : 1));
  }
  std::mt19937_64 random(seed);
  std::uniform_real_distribution<Exact> unit(-1, 1);
  while (values.size() < kSamples) {
    const auto bits = static_cast<math::Bits<Number>>(random());
    values.push_back(std::isnan(std::bit_cast<Number>(bits)) ? 0 : std::bit_cast<Number>(bits));
    values.push_back(unit(random));
    values.push_back(ldexpl(unit(random), random() % 6));
    values.push_back(ldexpl(unit(random), random() % 36));
    values.push_back(rintl(3 * unit(random)) + ldexpl(unit(random), -int(random() % 40)));
  }
  return values;
}

// The distance from the exact result, in units in the last place.
template <class Number>
Exact errorOf(Number result, Exact wanted) {
  using Limits = std::numeric_limits<Number>;
  if (std::isnan(result) || std::isnan(wanted))
    return std::isnan(result) && std::isnan(wanted) ? 0 : HUGE_VALL;
  if (wanted == 0 || std::isinf(wanted))
    return result == wanted && std::signbit(result) == std::signbit(wanted) ? 0 : HUGE_VALL;
  const Exact overflow = ldexpl(1, Limits::max_exponent);
  const int exponent = std::clamp(ilogbl(wanted) + 1, Limits::min_exponent, Limits::max_exponent);
  const Exact distance =
      std::clamp<Exact>(result, -overflow, overflow) - std::clamp(wanted, -overflow, overflow);
  return ldexpl(fabsl(distance), Limits::digits - exponent);
}

// CUDA counts from the correctly rounded result, which is up to half a unit from the exact one.
template <class Number>
void expectWithin(const char* name, int ulps, const std::function<Number(Number, Number)>& function,
                  const Reference& reference, const Reference& absoluteBound) {
  const std::vector<Number> xs = operands<Number>(1), ys = operands<Number>(2);
  Exact worst = 0;
  size_t where = 0;
  for (size_t i = 0; i < xs.size(); ++i) {
    const Number result = function(xs[i], ys[i]);
    const Exact wanted = reference(xs[i], ys[i]);
    if (absoluteBound && fabsl(result - wanted) < absoluteBound(xs[i], sizeof(Number))) continue;
    if (const Exact error = errorOf(result, wanted); error > worst) {
      worst = error;
      where = i;
    }
  }
  EXPECT_LE(worst, ulps + 0.501L) << name << " of " << std::hexfloat << xs[where] << ", "
                                  << ys[where] << " gave " << function(xs[where], ys[where]);
}

// `arguments` and `reference` see x and y. `absolute` sees x, and the number's size as y.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define OF_XY(Number, ...) \
  [&]([[maybe_unused]] Number x, [[maybe_unused]] Number y) -> Number { return __VA_ARGS__; }
#define CHECK_OR(name, arguments, floatUlps, doubleUlps, reference, absolute)       \
  expectWithin<float>(#name "f", floatUlps, OF_XY(float, __nv_##name##f arguments), \
                      OF_XY(Exact, reference), absolute);                           \
  expectWithin<double>(#name, doubleUlps, OF_XY(double, __nv_##name arguments),     \
                       OF_XY(Exact, reference), absolute)
#define CHECK(name, arguments, floatUlps, doubleUlps, reference) \
  CHECK_OR(name, arguments, floatUlps, doubleUlps, reference, nullptr)
#define CHECK_LIBM(name, arguments, floatUlps, doubleUlps) \
  CHECK(name, arguments, floatUlps, doubleUlps, name##l arguments)
// NOLINTEND(bugprone-macro-parentheses)

Exact sinPi(Exact x) {
  const Exact r = remainderl(x, 2);
  const Exact value = sinl(kPi * (fabsl(r) > 0.5 ? copysignl(1, r) - r : r));
  return value == 0 ? copysignl(0, x) : value;
}

Exact scaledErfc(Exact x) {
  if (!(x > 100)) return x < -100 ? HUGE_VALL : erfcl(x) * expl(x * x) * (1 + fmal(x, x, -(x * x)));
  const Exact t = 1 / (2 * x * x);
  return (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t)))) / (x * sqrtl(kPi));
}

// By bisection on the logarithm of the root.
Exact inverseErf(Exact value, Exact rest) {
  if (value < 0 && rest >= 1) return -inverseErf(-value, 2 - rest);
  if (!(rest > 0) || value == 0) return rest == 0 ? HUGE_VALL : value == 0 ? value : NAN;
  Exact low = value / 2, high = rest < 0.5 ? 30 : value;
  for (int step = 0; step < 72; ++step) {
    const Exact middle = sqrtl(low * high);
    ((rest < 0.5 ? erfcl(middle) > rest : erfl(middle) < value) ? low : high) = middle;
  }
  return low;
}

Exact besselI(int order, Exact x) {
  if (fabsl(x) > 800) return order ? x * HUGE_VALL : HUGE_VALL;
  Exact term = order ? x / 2 : 1, sum = term;
  for (int k = 1; fabsl(term) > 1e-22L * fabsl(sum); ++k)
    sum += term *= x * x / (4 * k * (k + order));
  return sum;
}

TEST(DeviceMath, Exponentials) {
  CHECK_LIBM(exp, (x), 2, 1);
  CHECK_LIBM(exp2, (x), 2, 1);
  CHECK_LIBM(exp10, (x), 2, 1);
  CHECK_LIBM(expm1, (x), 1, 1);
  CHECK_LIBM(log, (x), 1, 1);
  CHECK_LIBM(log2, (x), 1, 1);
  CHECK_LIBM(log10, (x), 2, 1);
  CHECK_LIBM(log1p, (x), 1, 1);
  CHECK_LIBM(pow, (x, y), 4, 2);
  CHECK_LIBM(pow, (std::fabs(x), y * 64), 4, 2);
}

TEST(DeviceMath, Hyperbolic) {
  CHECK_LIBM(sinh, (x), 3, 2);
  CHECK_LIBM(cosh, (x), 2, 1);
  CHECK_LIBM(tanh, (x), 2, 1);
  CHECK_LIBM(asinh, (x), 3, 3);
  CHECK_LIBM(acosh, (x), 4, 3);
  CHECK_LIBM(atanh, (x), 3, 2);
}

TEST(DeviceMath, Trigonometric) {
  CHECK_LIBM(sin, (x), 2, 2);
  CHECK_LIBM(cos, (x), 2, 2);
  CHECK_LIBM(tan, (x), 4, 2);
  CHECK_LIBM(asin, (x), 2, 2);
  CHECK_LIBM(acos, (x), 2, 2);
  CHECK_LIBM(atan, (x), 2, 2);
  CHECK_LIBM(atan2, (x, y), 3, 2);
  CHECK(sinpi, (x), 1, 2, sinPi(x));
  CHECK(cospi, (x), 1, 2, sinPi(0.5L - fabsl(remainderl(x, 2))));
}

TEST(DeviceMath, ReducesTheDoubleNearestToAMultipleOfHalfPi) {
  const double x = 6381956970095103.0 * 0x1p797;
  EXPECT_LE(errorOf(__nv_cos(x), cosl(x)), 2.5);
}

TEST(DeviceMath, Roots) {
  CHECK_LIBM(cbrt, (x), 1, 1);
  CHECK_LIBM(hypot, (x, y), 3, 2);
  CHECK(rcbrt, (x), 1, 1, 1 / cbrtl(x));
  CHECK(rhypot, (x, y), 2, 1, 1 / hypotl(x, y));
  CHECK(norm3d, (x, y, x), 3, 2, hypotl(hypotl(x, y), x));
  CHECK(rnorm4d, (x, y, y, x), 2, 1, 1 / hypotl(hypotl(x, y), hypotl(x, y)));
}

TEST(DeviceMath, ExactFunctions) {
  CHECK_LIBM(fmod, (x, y), 0, 0);
  CHECK_LIBM(remainder, (x, y), 0, 0);
  CHECK_LIBM(fdim, (x, y), 0, 0);
  CHECK_LIBM(round, (x), 0, 0);
  CHECK_LIBM(logb, (x), 0, 0);
  for (const int exponent :
       {-2200, -1074, -150, -3, 0, 130, 1100, std::numeric_limits<int>::max()}) {
    CHECK_LIBM(ldexp, (x, exponent), 0, 0);
  }
}

TEST(DeviceMath, ErrorFunction) {
  CHECK_LIBM(erf, (x), 2, 2);
  CHECK_LIBM(erfc, (x), 4, 5);
  CHECK(erfcx, (x), 4, 4, scaledErfc(x));
  CHECK(normcdf, (x), 5, 5,
        x > -50 && x < 0
            ? scaledErfc(-x / sqrtl(2)) / 2 * expl(x * x / -2) * (1 - fmal(x, x, -(x * x)) / 2)
            : erfcl(-x / sqrtl(2)) / 2);
  CHECK(erfinv, (x), 2, 5, copysignl(inverseErf(fabsl(x), 1 - fabsl(x)), x));
  CHECK(erfcinv, (x), 4, 6, inverseErf(1 - x, x));
  CHECK(normcdfinv, (x), 5, 8, 0 - sqrtl(2) * inverseErf(1 - 2 * x, 2 * x));
}

TEST(DeviceMath, Gamma) {
  CHECK_LIBM(tgamma, (x), 5, 10);
  CHECK_OR(lgamma, (x), 6, 4, lgammal(x), OF_XY(Exact, x > -23.0001 && x < -2.2637 ? 1e-15 : 0));
}

TEST(DeviceMath, Bessel) {
  const Reference farOut = OF_XY(Exact, fabsl(x) < 8 ? 0 : y == 4 ? 2.2e-6 : 5e-12);
  CHECK_OR(j0, (x), 9, 7, j0l(x), farOut);
  CHECK_OR(j1, (x), 9, 7, j1l(x), farOut);
  CHECK_OR(y0, (x), 9, 7, y0l(x), farOut);
  CHECK_OR(y1, (x), 9, 7, y1l(x), farOut);
  CHECK(cyl_bessel_i0, (x), 6, 6, besselI(0, x));
  CHECK(cyl_bessel_i1, (x), 6, 6, besselI(1, x));
  for (const int order : {2, 7, 128}) {
    CHECK_OR(jn, (order, x), 2, 2, jnl(order, x), OF_XY(Exact, 5e-12));
    CHECK_OR(yn, (order, x), 2, 2 + order, ynl(order, x), OF_XY(Exact, 5e-12));
  }
}

// Programs truncate these to integers, so being close is not enough.
TEST(DeviceMath, WholeResultsAreExact) {
  for (int base = 2; base <= 30; ++base) {
    double power = 1;
    for (int exponent = 0; power < 0x1p53; ++exponent, power *= base) {
      EXPECT_EQ(__nv_pow(base, exponent), power);
      EXPECT_TRUE(power > 0x1p24 || __nv_powf(base, exponent) == power) << power;
      EXPECT_TRUE(base != 10 || (__nv_log10(power) == exponent && __nv_exp10(exponent) == power))
          << power;
    }
    EXPECT_EQ(__nv_cbrt(base * base * base), base);
  }
  double factorial = 1;
  for (int n = 1; n <= 20; factorial *= n++) EXPECT_EQ(__nv_tgamma(n), factorial);
}

}  // namespace
