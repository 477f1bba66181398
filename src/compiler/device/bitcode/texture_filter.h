// The GPU's linear filter. It takes squares of four texels, of which a volume has two and two
// mipmap levels twice as many, and rounds their sum to the precision of the format.
#pragma once

#include "compiler/device/bitcode/texture_coordinates.h"

namespace hostwarp::device {

HOSTWARP_INLINE u32 partOf(u32 whole, u32 weight) {
  return (whole * weight + kWholeWeight / 2) >> kWeightBits;
}

// Shares `total` out among the corners of a square, in rows. The weights stay whole numbers.
HOSTWARP_INLINE TexelWords weightsOf(u32 total, u32 x, u32 y) {
  const u32 right = partOf(total, x), left = total - right;
  const u32 first = partOf(left, kWholeWeight - y), last = partOf(right, y);
  return {first, right - last, left - first, last};
}

// One channel's weighted sum.
class Filter {
 public:
  // `used` masks the values whose weights were not zero before rounding: their infinities count.
  HOSTWARP_INLINE void add(TexelWords values, TexelWords weights, TexelWords used,
                           Encoding encoding) {
    if (givesFloats(encoding)) return addFloats(values, weights, used, encoding);
#pragma unroll
    for (u32 i = 0; i < 4; ++i) integers_ += values[i] * weights[i];
  }

  HOSTWARP_INLINE u32 result(const Texture& texture, Encoding encoding) const {
    return givesFloats(encoding) ? floatResult(encoding)
                                 : integerResult(texture, encoding, integers_);
  }

  HOSTWARP_INLINE static u32 integerResult(const Texture& texture, Encoding encoding, s32 sum) {
    const s32 half = kWholeWeight / 2;
    if (!texture.normalizesValues) return (sum + half) >> kWeightBits;
    // Bytes are widened to 16 bits, signed ones only roughly.
    const s32 wide = texture.channelBits == 16        ? (sum + half) >> kWeightBits
                     : encoding == Encoding::Unsigned ? (sum * 0x101 + half) >> kWeightBits
                                                      : sum + ((sum + (sum >> 12) * 16 + 64) >> 7);
    return normalize(wide, encoding, 16);
  }

 private:
  static constexpr u32 kFractionBits = 23;

  HOSTWARP_INLINE static s32 exponentOf(u32 bits) { return bits >> kFractionBits & 0xff; }

  // The values are aligned to the largest, and lose the bits that then fall off the adder.
  HOSTWARP_INLINE void addFloats(TexelWords values, TexelWords weights, TexelWords used,
                                 Encoding encoding) {
    const s32 adderBits = encoding == Encoding::Float ? 28 : encoding == Encoding::Half ? 15 : 8;
    const u32 exponentShift = encoding == Encoding::Srgb ? 16 : 0;
    s32 largest = 0;
#pragma unroll
    for (u32 i = 0; i < 4; ++i) {
      if (weights[i] == 0) values[i] &= isFinite(fromBits(values[i])) ? 0 : used[i];
      largest = atLeast(largest, exponentOf(values[i] << exponentShift));
    }
    largest += kFractionBits + 1 - adderBits;
#pragma unroll
    for (u32 i = 0; i < 4; ++i) {
      const s32 exponent = exponentOf(values[i]), lost = atLeast(largest - exponent, 0);
      const bool vanishes = (exponent == 0) | (lost > static_cast<s32>(kFractionBits));
      const float value = fromBits(vanishes ? 0 : values[i] >> lost << lost);
      floats_ = fma<double>(value, atLeast<s32>(weights[i], 1), floats_);
    }
  }

  // A nudge below the last bit of the sum makes ties round away from zero.
  HOSTWARP_INLINE u32 floatResult(Encoding encoding) const {
    const float value = floats_ * ((1 + 0x1p-50) / kWholeWeight);
    if (encoding == Encoding::Float)
      return value != value ? 0x7fffffff : abs(value) < __FLT_MIN__ ? 0 : bitsOf(value);
    const float rounded = static_cast<_Float16>(fromBits(bitsOf(value) | isFinite(value)));
    return value != value ? 0x7fffe000 : bitsOf(rounded);
  }

  u32 integers_ = 0;
  double floats_ = 0;
};

}  // namespace hostwarp::device
