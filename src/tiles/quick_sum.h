// The rule of aligned_sum.h for a vector of sums, in 32-bit integers. Lanes whose exponents or sums
// do not fit are left to the rule itself.
#pragma once

#include "tiles/aligned_sum.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {

constexpr u32 kTermsThatFit = 16;  // Each is below 2 to the 27.
constexpr int kFloatBias = 127;

template <Element Sum>
class QuickSum {
 public:
  QuickSum() = default;

  // `pairs` has the largest exponents of the even and of the odd products, with a float's bias.
  QuickSum(Floats addend, Shorts pairs, u32 fractionBits) {
    // Exponents are in the high half of each lane.
    constexpr int kLeast = (kFloatBias - 100) << 16, kMost = (kFloatBias + 120) << 16;
    const auto ofProducts = as<Integers>(larger(pairs, as<Shorts>(as<Words>(pairs) << 16)));
    auto own = as<Integers>(as<Words>(addend) >> 7 & 0xffffff);
    if constexpr (Sum == Element::F16)
      own = own == 0 ? own : larger(own, Integers{} + ((kFloatBias + kLeastHalfExponent) << 16));
    const Integers largest = larger(ofProducts, own);
    isUnfit_ = (kMost - largest) | (largest - kLeast);
    const auto field = as<Words>(larger(largest, Integers{} + kLeast)) << 7 & 0x7f800000;
    scale_ = as<Floats>(((2 * kFloatBias + fractionBits) << 23) - field);
    units_ = truncate(addend * scale_);
  }

  Floats scale() const { return scale_; }  // Turns a term into units.

  // For the units of up to kTermsThatFit products.
  void add(Words units) {
    const Words sum = units_ + units;
    isUnfit_ |= as<Integers>((sum ^ units) & (sum ^ units_));
    units_ = sum;
  }

  // An f16 result is given as the float of the same value.
  Floats result() const {
    const Floats cut = towardZero(as<Integers>(units_));
    const Floats result = cut * as<Floats>((2U * kFloatBias << 23) - as<Words>(scale_));
    if constexpr (Sum == Element::F32) return result;
    // Rounded to odd, it can be rounded again.
    const Words odd = truncate(cut) == units_ ? as<Words>(result) : as<Words>(result) | 1;
    return fromHalves(toHalves(as<Floats>(odd))) + 0.0F;
  }

  // Negative in the lanes that need alignedSum. Those include a lane with nothing but zeros, though
  // its result is right.
  Integers isUnfit() const { return isUnfit_; }

 private:
  Floats scale_;
  Words units_;
  Integers isUnfit_;
};

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
