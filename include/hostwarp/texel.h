// Takes apart the types that a texture can hold: a number, or a short vector of numbers.
#pragma once

#include <type_traits>

#include "../vector_types.h"

namespace __hostwarp {

template <class Number, int kCount>
struct Channels {
  using Channel = Number;
  static constexpr int kChannels = kCount;
  static constexpr bool kFloat = std::is_floating_point<Channel>::value;
  static constexpr bool kSigned = std::is_signed<Channel>::value;
  static constexpr bool kValid = kCount > 0;
};

// CUDA knows only the types below, and not a program's own that have the same members.
template <class Texel>
struct TexelTraits : Channels<char, 0> {};

// clang-format off
#define HOSTWARP_TEXEL(Texel, Number, count) \
  template <> struct TexelTraits<Texel> : Channels<Number, count> {};
#define HOSTWARP_TEXELS(name, Number) \
  HOSTWARP_TEXEL(Number, Number, 1)   \
  HOSTWARP_TEXEL(name##1, Number, 1)  \
  HOSTWARP_TEXEL(name##2, Number, 2)  \
  HOSTWARP_TEXEL(name##4, Number, 4)
HOSTWARP_TEXEL(char, char, 1)
HOSTWARP_TEXELS(char, signed char)
HOSTWARP_TEXELS(uchar, unsigned char)
HOSTWARP_TEXELS(short, short)
HOSTWARP_TEXELS(ushort, unsigned short)
HOSTWARP_TEXELS(int, int)
HOSTWARP_TEXELS(uint, unsigned)
HOSTWARP_TEXELS(float, float)
#undef HOSTWARP_TEXELS
#undef HOSTWARP_TEXEL
// clang-format on

}  // namespace __hostwarp
