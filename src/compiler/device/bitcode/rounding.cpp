// Rounding modes other than the default, and formats narrower than f32. Each operation is done in
// the default mode, and then moved by one step if the sign of its error says so.
#include "compiler/device/rounding.h"

#include "compiler/device/bitcode/scalar.h"

namespace hostwarp::device {
namespace {

bool roundsAwayFromZero(Rounding mode, bool isNegative) {
  return mode == (isNegative ? Rounding::Down : Rounding::Up);
}

// `excess` has the sign of the exact result minus `nearest`. NaN counts as exact.
template <class T, class Excess>
T redirect(T nearest, Excess excess, Rounding mode) {
  if (mode == Rounding::Nearest) return nearest;
  const bool isNegative = __builtin_signbit(nearest);
  const bool isInexact = __builtin_islessgreater(excess, Excess{0});
  const bool wentAway = isInexact & ((excess < 0) != isNegative);
  const auto truncated = bitsOf(nearest) - wentAway;
  if (mode == Rounding::Odd) return fromBits(truncated | isInexact);
  return fromBits(truncated + (isInexact & roundsAwayFromZero(mode, isNegative)));
}

template <class T>
struct ExactSum {
  T nearest, error;
};

// The error is exact if the sum is finite, an infinity of the right sign if the sum overflows, and
// NaN if an operand is not finite.
template <class T>
ExactSum<T> exactSum(T a, T b) {
  const bool isFirstLarger = abs(a) >= abs(b);
  const T large = isFirstLarger ? a : b, small = isFirstLarger ? b : a;
  const T nearest = a + b;
  return {nearest, small - (nearest - large)};
}

// Opposite numbers cancel to -0 when rounding down, and to +0 otherwise.
template <class T>
T roundedSum(T a, T b, Rounding mode) {
  const ExactSum<T> sum = exactSum(a, b);
  return redirect(mode == Rounding::Down ? -(-a - b) : sum.nearest, sum.error, mode);
}

float narrowed(double x, Rounding mode) {
  const auto nearest = static_cast<float>(x);
  return redirect(nearest, x - nearest, mode);
}

// A finite double as fraction * 2^exponent. The fraction is 0, or from 1 to 2 in magnitude.
struct Split {
  double fraction;
  s32 exponent;

  explicit Split(double x) {
    const bool isSmall = abs(x) < 0x1p-1022;
    const u64 bits = bitsOf(isSmall ? x * 0x1p64 : x);
    constexpr u64 kExponentMask = u64{0x7ff} << 52;
    fraction = x == 0 ? 0 : fromBits((bits & ~kExponentMask) | bitsOf(1.0));
    exponent = x == 0 ? -9999 : static_cast<s32>(bits >> 52 & 0x7ff) - (isSmall ? 1087 : 1023);
  }

  // The value divided by 2^shift. The exponent is clamped, so an extreme result is only known to be
  // tiny or huge.
  double over(s32 shift) const {
    return fraction * fromBits(static_cast<u64>(clamp(exponent - shift, -400, 400) + 1023) << 52);
  }
};

// Has the sign of a * b + c - r, which must all be finite, with r close to the rest.
double excessOfFma(double a, double b, double c, double r) {
  const Split splitA(a), splitB(b), splitC(c);
  // Scaled so that nothing overflows or underflows.
  const s32 shift = atLeast(splitA.exponent + splitB.exponent, splitC.exponent - 200);
  const double x = splitA.fraction, y = splitB.fraction, z = splitC.over(shift);
  const double nearest = fma(x, y, z), scaled = Split(r).over(shift);

  // The error of an fma, as Boldo and Muller compute it.
  const double product = x * y;
  const ExactSum<double> low = exactSum(z, fma(x, y, -product)),
                         high = exactSum(product, low.nearest);
  const double error = ((high.nearest - nearest) + high.error) + low.error;
  return nearest != scaled ? nearest - scaled : error;
}

double redirectFma(double a, double b, double c, double nearest, Rounding mode) {
  const double excess = isFinite(nearest) ? excessOfFma(a, b, c, nearest) : -nearest;
  return redirect(nearest, isFinite(a) && isFinite(b) && isFinite(c) ? excess : 0, mode);
}

}  // namespace

extern "C" {

// The GPU flushes what is still below the normal range after rounding to full precision.
float __ptx_narrow_f64(double x, Rounding mode, bool flush) {
  const float result = narrowed(x, mode);
  return flush && abs(narrowed(2 * x, mode)) < 0x1p-125F ? withSignOf(0.0F, result) : result;
}

float __ptx_add_f32(float a, float b, Rounding mode) { return roundedSum(a, b, mode); }
double __ptx_add_f64(double a, double b, Rounding mode) { return roundedSum(a, b, mode); }

float __ptx_fma_f32(float a, float b, float c, Rounding mode, bool flush) {
  const double product = static_cast<double>(a) * b, addend = c;
  const double sum = mode == Rounding::Down ? -roundedSum(-product, -addend, Rounding::Odd)
                                            : roundedSum(product, addend, Rounding::Odd);
  return __ptx_narrow_f64(sum, mode, flush);
}

// For a positive `c` that is at least twice the product, and |b| >= 1: then c - nearest is exact.
float __ptx_fma_small_product_f32(float a, float b, float c, Rounding mode) {
  const float nearest = fma(a, b, c), excess = fma(a, b, c - nearest);
  return fromBits(mode == Rounding::Up ? bitsOf(nearest) + (excess > 0)
                                       : bitsOf(nearest) - (excess < 0));
}

double __ptx_mul_f64(double a, double b, Rounding mode) {
  return redirectFma(a, b, 0, a * b, mode);
}

double __ptx_fma_f64(double a, double b, double c, Rounding mode) {
  return redirectFma(a, b, c, mode == Rounding::Down ? -fma(-a, b, -c) : fma(a, b, c), mode);
}

double __ptx_div_f64(double a, double b, Rounding mode) {
  const double nearest = a / b;
  const double remainder = nearest == 0 ? a : -excessOfFma(nearest, b, 0, a);
  const double excess = isFinite(nearest) ? (b < 0 ? -remainder : remainder) : -nearest;
  return redirect(nearest, isFinite(a) && isFinite(b) && b != 0 ? excess : 0, mode);
}

double __ptx_sqrt_f64(double a, Rounding mode) {
  const double nearest = __builtin_elementwise_sqrt(a);
  return redirect(nearest, isFinite(nearest) ? -excessOfFma(nearest, nearest, 0, a) : 0, mode);
}

// Rounds to a narrower format. `largest` is its largest finite value, which infinity follows.
u32 __ptx_encode(float x, u32 exponentBits, u32 fractionBits, u32 largest, Rounding mode,
                 bool staysFinite) {
  const u32 magnitude = bitsOf(abs(x)), isNegative = bitsOf(x) >> 31;
  // Rebase the exponent. Below the format's normal range, digits are dropped instead.
  const u32 lowestExponent = 129 - (1U << (exponentBits - 1));
  const u32 exponent = clamp(magnitude >> 23, 1U, lowestExponent);
  const u32 digits = magnitude - ((exponent - 1) << 23);
  const u32 dropped = atMost(23 - fractionBits + lowestExponent - exponent, 25U);

  const u32 unit = 1U << dropped;
  const bool isAway = roundsAwayFromZero(mode, isNegative);
  const bool isNearest = mode == Rounding::Nearest || mode == Rounding::NearestAway;
  const u32 tieGoesUp = mode == Rounding::NearestAway ? 1 : digits >> dropped & 1;
  const u32 increment = isNearest ? unit / 2 - 1 + tieGoesUp : isAway ? unit - 1 : 0;
  const bool canBeInfinite = !staysFinite & (isNearest | isAway | !isFinite(x));
  const u32 rounded = atMost((digits + increment) >> dropped, largest + canBeInfinite);

  const u32 signPosition = exponentBits + fractionBits;
  return x != x ? (1U << signPosition) - 1 : rounded | isNegative << signPosition;
}

}  // extern "C"
}  // namespace hostwarp::device
