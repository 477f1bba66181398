// The .approx instructions. They use only IEEE operations, so every CPU gives the same bits. The
// polynomials are minimax fits of the relative error, with the highest power first.
#include "compiler/device/bitcode/scalar.h"

namespace hostwarp::device {
namespace {

constexpr float kInfinity = __builtin_inff();
constexpr float kNaN = fromBits(0x7fffffffU);
constexpr float kSmallestNormal = 0x1p-126F;
// Adding this to a small number rounds it to an integer, which is then in the low bits.
constexpr float kRoundingBias = 0x1.8p23F;

template <class... Rest>
float polynomial(float x, float value, Rest... rest) {
  ((value = fma(value, x, rest)), ...);
  return value;
}

bool isPositiveNormal(float x) {
  return bitsOf(x) - bitsOf(kSmallestNormal) < bitsOf(kInfinity) - bitsOf(kSmallestNormal);
}

// Gives 0 below 2^-126.
float normalExp2(float x) {
  const float limited = clamp(x, -127.0F, 128.0F), whole = __builtin_elementwise_floor(limited);
  const float scale = fromBits(bitsOf(whole + (kRoundingBias + 127)) << 23);
  return scale * polynomial(limited - whole, 0.000216129149F, 0.00124678458F, 0.00967545155F,
                            0.0554852821F, 0.240229309F, 0.693147063F, 1.0F);
}

// sin(x + pi * halfTurns)
float shiftedSine(float x, float halfTurns) {
  constexpr float kInversePi = 0.318309873F, kInversePiRest = 1.28412765e-8F;
  const float biased =
      (halfTurns == 0 ? x * kInversePi : fma(x, kInversePi, halfTurns)) + kRoundingBias;
  const float whole = biased - kRoundingBias;
  const float rest = fma(x, kInversePi, halfTurns == 0 ? -whole : halfTurns - whole);
  const float r = clamp(fma(x, kInversePiRest, rest), -0.5F, 0.5F);
  const float sine =
      r * polynomial(r * r, 0.0775603876F, -0.598242104F, 2.55006981F, -5.16770983F, 3.14159274F);
  return fromBits(bitsOf(clamp(sine, -1.0F, 1.0F)) ^ bitsOf(biased) << 31);
}

}  // namespace

// With `flush`, a subnormal operand or result counts as zero.
extern "C" {

float __ptx_ex2(float x, bool flush) {
  const bool isScaled = !flush & (x < -126);
  const float result = normalExp2(isScaled ? x + 64 : x);
  return isScaled ? result * 0x1p-64F : result;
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
  const float result = fma(f, slope, static_cast<float>(isScaled ? exponent - 24 : exponent));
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

float __ptx_sin(float x, bool flush) {
  return shiftedSine(flush && abs(x) < kSmallestNormal ? withSignOf(0.0F, x) : x, 0);
}

float __ptx_cos(float x, bool /*flush*/) { return shiftedSine(x, 0.5F); }

float __ptx_tanh(float x, bool /*flush*/) {
  const float decay = normalExp2(abs(x) * -2.88539008F);  // e^(-2|x|)
  const float nearZero = x * polynomial(x * x, 2.0F / 15, -1.0F / 3, 1.0F);
  return abs(x) < 0.125F ? nearZero : withSignOf((1 - decay) / (1 + decay), x);
}

}  // extern "C"
}  // namespace hostwarp::device
