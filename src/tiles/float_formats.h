// The factors of float products, taken apart.
#pragma once

#include "tiles/vectors.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {

// Exponents that mark special values. Added to a real exponent, they still show the product's kind.
constexpr int16_t kZeroExponent = -1024;
constexpr int16_t kUnlistedExponent = -1025;  // A gap in a sparse A, which meets no infinity.
constexpr int16_t kNotFiniteExponent = 4096;

template <abi::Element Type>
struct FloatFormat {
  using enum abi::Element;

  static constexpr u32 kPerWord = 32 / bitsOf(Type);
  static constexpr u32 kPairsPerWord = (kPerWord + 1) / 2;

  static Floats value(Words words, u32 index) {
    if constexpr (Type == Tf32) return as<Floats>(words & 0xffffe000);
    if constexpr (Type == Bf16) return as<Floats>(index ? words & 0xffff0000 : words << 16);
    if constexpr (Type == F16) return fromHalves(words >> 16 * index);
    const Words byte = words >> 8 * index;
    if constexpr (Type == E5m2) return fromHalves(byte << 8);
    const Words magnitude = byte & 0x7f;
    const Words half = magnitude == 0x7f ? Words{} + 0x7fff : (byte & 0x80) << 8 | magnitude << 7;
    return fromHalves(half) * 256;
  }

  // Elements 2 pair and 2 pair + 1, at the top of the halves of each lane.
  static Words pairOf(Words words, u32 pair) {
    if constexpr (Type == Tf32) return (words >> 16) | ((words & 0xe000) != 0 ? Words{} + 1 : 0);
    if constexpr (kPerWord == 2) return words;
    words >>= 16 * pair;
    return (words & 0xff) << 8 | (words & 0xff00) << 16;
  }

  // A subnormal factor counts with the least normal exponent.
  static Shorts exponents(Words words, u32 pair) {
    constexpr int kFieldBits = Type == E4m3 ? 4 : Type == F16 || Type == E5m2 ? 5 : 8;
    constexpr int16_t kShift = 15 - kFieldBits, kBias = (1 << (kFieldBits - 1)) - 1;
    constexpr int16_t kLargest = Type == E4m3 ? 0x7eff : (0x7fff >> kShift << kShift) - 1;
    const auto magnitude = as<Shorts>(pairOf(words, pair) & 0x7fff7fff);
    const Shorts exponent = larger(magnitude >> kShift, Shorts{} + 1) - kBias;
    return (magnitude == 0         ? Shorts{} + kZeroExponent
            : magnitude > kLargest ? Shorts{} + kNotFiniteExponent
                                   : exponent);
  }
};

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
