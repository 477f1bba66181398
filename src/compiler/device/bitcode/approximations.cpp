// The .approx instructions. Each errs about as much as the GPU's, so that a tolerance which holds
// here holds there. They use only IEEE operations, so every CPU gives the same bits. The
// polynomials are minimax fits of the relative error, with the highest power first.
#include "compiler/device/bitcode/scalar.h"

namespace hostwarp::device {
namespace {

constexpr float kInfinity = __builtin_inff();
constexpr float kNaN = fromBits(0x7fffffffU);
constexpr float kSmallestNormal = 0x1p-126F;
// Adding this to a small number rounds it to an integer, which is then in the low bits.
constexpr float kRoundingBias = 0x1.8p23F;
constexpr float kSlopeOfExp2 = 0.693147063F;

template <class... Rest>
float polynomial(float x, float value, Rest... rest) {
  ((value = fma(value, x, rest)), ...);
  return value;
}

bool isPositiveNormal(float x) {
  return bitsOf(x) - bitsOf(kSmallestNormal) < bitsOf(kInfinity) - bitsOf(kSmallestNormal);
}

// From 0 to 1.
float exp2OfFraction(float x, float slope = kSlopeOfExp2) {
  return polynomial(x, 0.000216129149F, 0.00124678458F, 0.00967545155F, 0.0554852821F, 0.240229309F,
                    slope, 1.0F);
}

// Gives 0 below 2^-126.
float normalExp2(float x) {
  const float limited = clamp(x, -127.0F, 128.0F), whole = __builtin_elementwise_floor(limited);
  const float scale = fromBits(bitsOf(whole + (kRoundingBias + 127)) << 23);
  // Below -1 the GPU's result is about half an ulp too small.
  const float slope = whole < -1 ? kSlopeOfExp2 - 0x1p-23F : kSlopeOfExp2;
  return scale * exp2OfFraction(limited - whole, slope);
}

// The GPU turns an angle into turns with one product, which it rounds toward zero, and keeps 25
// bits after the point. So the error grows with the angle, and a tiny one is 0. This gives that
// many half turns, less the nearest multiple of two.
float halfTurnsIn(float angle) {
  constexpr float kStepsInRadian = 0.318309873F * 0x1p24F;
  const float product = angle * kStepsInRadian;
  const bool isRoundedUp = fma(angle, kStepsInRadian, -product) < 0;
  const float steps = __builtin_elementwise_trunc(
      fromBits(bitsOf(atMost(product, 0x1p54F)) - (isRoundedUp ? 1 : 0)));
  return fma(__builtin_elementwise_roundeven(steps * 0x1p-25F), -0x1p25F, steps) * 0x1p-24F;
}

// From -1/2 to 1/2.
float sineOfHalfTurns(float r) {
  const float slope =
      polynomial(r * r, 0.0775603876F, -0.598242104F, 2.55006981F, -5.16770983F, 3.14159274F);
  return clamp(r * slope, -1.0F, 1.0F);
}

float orNaNUnlessFinite(float result, float operand) { return fma(operand, 0.0F, result); }

}  // namespace

// With `flush`, a subnormal operand or result counts as zero.
extern "C" {

float __ptx_ex2(float x, bool flush) {
  const bool isScaled = !flush & (x < -126);
  const float result = normalExp2(isScaled ? x + 64 : x);
  return isScaled ? result * 0x1p-64F : result;
}

// What nvcc's expf gives with that ex2; see ptx/exponentials.h.
float __ptx_exp(float operand) {
  constexpr float kLog2EHigh = 0x1.715476p0F, kLog2ELow = 0x1.4ae0cp-26F;
  const float x = clamp(operand, -105.0F, 89.0F);
  const float whole = __builtin_elementwise_floor(x * kLog2EHigh);
  const float power = exp2OfFraction(fma(x, kLog2ELow, fma(x, kLog2EHigh, -whole)));
  // In two steps, so that neither factor leaves the normal range.
  const u32 both = bitsOf(whole + (kRoundingBias + 2 * 127)), first = both >> 1;
  return power * fromBits(first << 23) * fromBits((both - first) << 23);
}

float __ptx_lg2(float operand, bool flush) {
  const bool isScaled = !flush & (operand < kSmallestNormal);
  const float x = isScaled ? operand * 0x1p24F : operand;
  // x = (1 + f) * 2^exponent, with 1 + f between the square roots of 1/2 and 2.
  const s32 exponent = static_cast<s32>(bitsOf(x) - bitsOf(0.707106781F)) >> 23;
  const float f = fromBits(bitsOf(x) - (static_cast<u32>(exponent) << 23)) - 1;
  const float slope =
      polynomial(f, 0.125836894F, -0.207269683F, 0.215715617F, -0.238944829F, 0.287916243F,
                 -0.360703677F, 0.480910629F, -0.721347332F, 1.44269502F);
  const auto whole = static_cast<float>(isScaled ? exponent - 24 : exponent);
  // The GPU's fraction is a little high, even next to 1, and its sum is rounded toward zero.
  const float bias = f == 0 ? 0 : fma(whole, -0x1.6p-25F, 0x1.cp-24F);
  const float result = whole + fma(f, slope, bias);
  const float special = abs(x) < kSmallestNormal ? -kInfinity : x > 0 ? x : kNaN;
  return isPositiveNormal(x) ? result : special;
}

float __ptx_rsqrt(float x, bool flush) {
  // A guess from the exponent, a step to 10 bits, and a step that triples them.
  const float guess = fromBits(0x5f0b2c00 - (bitsOf(x) >> 1));
  const float rough = guess * fma(-x * guess, guess, 1.891F);
  const float error = fma(-x * rough, rough, 1.0F);
  float result = fma(rough * error, fma(error, 0.375F, 0.5F), rough);
  if (!isPositiveNormal(x)) [[unlikely]] {
    const float exact = flush && abs(x) < kSmallestNormal ? withSignOf(0.0F, x) : x;
    result = 1 / __builtin_elementwise_sqrt(exact);
  }
  return result;
}

// Exact for an even operand, as the GPU's is for all small whole numbers. For an odd one it is up
// to one ulp too large.
float __ptx_rcp(float x) {
  const bool isOdd = bitsOf(x) & 1;
  const float quotient = (isOdd ? 1 - 0x1p-24F : 1) / x;
  return fma(quotient, isOdd ? 0x1.000002p-24F : 0x1p-60F, quotient);
}

// Clearing the operand's last bit makes the root up to one ulp too small.
float __ptx_sqrt(float x) {
  return __builtin_elementwise_sqrt(x >= kSmallestNormal ? fromBits(bitsOf(x) & ~1U) : x);
}

float __ptx_sin(float x, bool /*flush*/) {
  const float r = halfTurnsIn(abs(x));
  const float sine = sineOfHalfTurns(atLeast(atMost(r, 1 - r), -1 - r));
  return orNaNUnlessFinite(fromBits(bitsOf(sine) ^ (bitsOf(x) & bitsOf(-0.0F))), x);
}

float __ptx_cos(float x, bool /*flush*/) {
  return orNaNUnlessFinite(sineOfHalfTurns(0.5F - abs(halfTurnsIn(abs(x)))), x);
}

// The GPU's has about 17 good bits, and is x itself for a small x.
float __ptx_tanh(float x, bool /*flush*/) {
  constexpr u32 kLastKeptBit = 1 << 7;
  const float decay = normalExp2(abs(x) * -2.88539008F);  // e^(-2|x|)
  const float close =
      abs(x) < 0.0625F ? abs(x) * fma(x * x, -0.333F, 1.0F) : (1 - decay) / (1 + decay);
  const float rough = fromBits((bitsOf(close) + kLastKeptBit / 2) & -kLastKeptBit);
  return abs(x) >= 0x1p-8F ? withSignOf(rough, x) : x;
}

}  // extern "C"
}  // namespace hostwarp::device
