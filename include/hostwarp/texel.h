// Takes apart the types that a texture can hold: a number, or a short vector of numbers.
#pragma once

#include <type_traits>

namespace __hostwarp {

template <class Texel, class = void>
struct ChannelOf {
  using Type = Texel;
};
template <class Texel>
struct ChannelOf<Texel, decltype(void(Texel::x))> {
  using Type = decltype(Texel::x);
};

template <class Texel>
struct TexelTraits {
  using Channel = typename ChannelOf<Texel>::Type;
  static constexpr int kChannels = sizeof(Texel) / sizeof(Channel);
  static constexpr bool kFloat = std::is_floating_point<Channel>::value;
  static constexpr bool kSigned = std::is_signed<Channel>::value;
  static constexpr bool kValid =
      std::is_arithmetic<Channel>::value && sizeof(Channel) <= 4 && kChannels != 3;
};

}  // namespace __hostwarp
