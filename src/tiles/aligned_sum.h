// How tensor cores add floats. The terms are exact products and the addend. All are aligned to the
// largest of their exponents, cut toward zero, and added exactly. The sum is cut toward zero to
// f32, or rounded to nearest to f16. A product's exponent is the sum of its factors', even if its
// significand is 2 or more.
#pragma once

#include <cfloat>
#include <cmath>
#include <span>

#include "tiles/operands.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {

struct AlignedTerm {
  double value;
  int exponent;
};

constexpr u32 kFloatNaN = 0x7fffffff;
constexpr int kLeastFloatExponent = FLT_MIN_EXP - 1, kLeastHalfExponent = -14;
constexpr int kLeastUnitExponent = -158;  // No term is cut finer, at 25 bits.

inline int leastExponentOf(Element sum) {
  return sum == Element::F16 ? kLeastHalfExponent : kLeastFloatExponent;
}

inline int exponentOf(double value, int least) {
  return larger(static_cast<int>(as<uint64_t>(value) >> 52 & 0x7ff) - 1023, least);
}

inline double powerOfTwo(int exponent) {
  return as<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

// The rule itself, for any operands. An f16 result is given as the float of the same value.
inline float alignedSum(std::span<const AlignedTerm> products, float addend,
                        const TileOperation& operation) {
  const int least = leastExponentOf(operation.sum);
  double plain = addend;
  int largest = addend == 0 ? kLeastUnitExponent : exponentOf(addend, least);
  for (const auto& [value, exponent] : products) {
    plain += value;
    if (value != 0) largest = larger(largest, exponent);
  }
  if (std::isnan(plain)) return as<float>(kFloatNaN);
  if (std::isinf(plain)) return static_cast<float>(plain);

  const int unit = larger(largest - operation.fractionBits, kLeastUnitExponent);
  const double scale = powerOfTwo(-unit);
  auto units = static_cast<int64_t>(addend * scale);
  for (const AlignedTerm& product : products) units += static_cast<int64_t>(product.value * scale);
  const double sum = static_cast<double>(units) * powerOfTwo(unit);

  const bool isHalf = operation.sum == Element::F16;
  const int keptBits = isHalf                                     ? 10
                       : operation.has(TileOperation::kShortSums) ? operation.fractionBits
                                                                  : 23;
  const double last = powerOfTwo(exponentOf(sum, least) - keptBits);
  const double result = (isHalf ? std::nearbyint(sum / last) : std::trunc(sum / last)) * last;
  if (std::abs(result) > (isHalf ? 65504 : FLT_MAX)) return sum < 0 ? -INFINITY : INFINITY;
  return static_cast<float>(result) + 0.0F;  // Zero has no sign.
}

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
