// Reading one texel of a texture.
//
// Branches here test the descriptor, which the lanes of a warp nearly always share, so they are
// cheap. The channels that a kernel does not use are removed as dead code.
#pragma once

#include "abi/texture.h"
#include "compiler/device/bitcode/scalar.h"

// The library is linked function by function, so helpers must not be left as calls.
#define HOSTWARP_INLINE [[gnu::always_inline]] inline

namespace hostwarp::device {

using abi::Encoding;
using abi::Texture;
using abi::TextureShape;

using TexelWords = u32 __attribute__((ext_vector_type(4)));
using TexelFloats = float __attribute__((ext_vector_type(4)));

// linkDeviceLibrary makes this a constant.
extern "C" [[gnu::const]] bool __hw_is_checked();

// Addresses that we compute ourselves need no alignment check.
template <class T>
struct [[gnu::packed]] Unaligned {
  T value;
};

template <class T>
HOSTWARP_INLINE u32 elementAt(u64 elements, u32 index) {
  return reinterpret_cast<const Unaligned<T>*>(elements)[index].value;
}

HOSTWARP_INLINE u32 wordAt(u64 words, u32 index) { return elementAt<u32>(words, index); }

constexpr bool givesFloats(Encoding encoding) { return encoding >= Encoding::Float; }

struct Level {
  HOSTWARP_INLINE Level(const Texture& texture, u32 level)
      : first(texture.firstTexel[level]), rowTexels(atLeast(texture.rowTexels >> level, 1U)) {
#pragma unroll
    for (u32 axis = 0; axis < 3; ++axis) size[axis] = atLeast(texture.axes[axis].size >> level, 1U);
  }

  HOSTWARP_INLINE u32 indexOf(u32 x, u32 y, u32 slice) const {
    return first + (slice * size[1] + y) * rowTexels + x;
  }

  u32 first, rowTexels;
  u32 size[3];
};

// The value of the channel that starts at that bit of the word: an integer, or a float's bits.
HOSTWARP_INLINE u32 decode(const Texture& texture, Encoding encoding, u32 word, u32 bit) {
  const u32 unused = 32 - texture.channelBits;
  if (unused == 0) return word;
  const u32 atTop = word << (unused - bit);
  if (encoding == Encoding::Signed) return static_cast<s32>(atTop) >> unused;
  const u32 code = atTop >> unused;
  if (encoding == Encoding::Unsigned) return code;
  if (encoding == Encoding::Srgb) return wordAt(texture.srgbTable, code);
  return bitsOf(
      static_cast<float>(__builtin_bit_cast(_Float16, static_cast<unsigned short>(code))));
}

// Memory is read in aligned words, because only those can be gathered. But the checker must not see
// a read of a narrow texel's neighbours, which may lie beyond the allocation. `index` must be valid
// even if the border is wanted.
HOSTWARP_INLINE TexelWords readTexel(const Texture& texture, u32 index, bool isBorder = false) {
  const u32 size = texture.texelBytesLog2;
  const bool sharesWord = size < 2;
  const u32 first = index >> (sharesWord ? 2 - size : 0) << (sharesWord ? 0 : size - 2);
  u32 word = !__hw_is_checked() || !sharesWord
                 ? wordAt(texture.texels, first) >> (index << (size + 3) & 31)
             : size == 0 ? elementAt<unsigned char>(texture.texels, index)
                         : elementAt<unsigned short>(texture.texels, index);
  if (isBorder) word = texture.border[0];

  TexelWords values = 0;
#pragma unroll
  for (u32 channel = 0; channel < 4; ++channel) {
    if (channel > 0 && channel >= texture.channels) break;
    const u32 bit = channel * texture.channelBits;
    if (channel > 0 && bit % 32 == 0) {
      word = wordAt(texture.texels + bit / 8, first);
      const u32 border = texture.border[bit / 32];
      if (isBorder) word = border;
    }
    values[channel] = decode(texture, texture.encodings[channel], word, bit % 32);
  }
  return values;
}

// The GPU widens sRGB to 16 bits, and the table keeps something else in the rest.
HOSTWARP_INLINE u32 valueBitsOf(Encoding encoding) {
  return encoding == Encoding::Srgb ? 0xffff0000 : ~0U;
}

// From an integer with that many bits to [0, 1] or [-1, 1].
HOSTWARP_INLINE u32 normalize(s32 value, Encoding encoding, u32 bits) {
  const s32 one = (1 << (bits - (encoding == Encoding::Signed))) - 1;
  return bitsOf(static_cast<float>(atLeast(value, -one)) / static_cast<float>(one));
}

// What a kernel gets for a texel that is not filtered.
HOSTWARP_INLINE TexelWords present(const Texture& texture, TexelWords texel) {
  if (!texture.normalizesValues) return texel;
#pragma unroll
  for (u32 channel = 0; channel < 4; ++channel) {
    const Encoding encoding = texture.encodings[channel];
    texel[channel] = givesFloats(encoding)
                         ? texel[channel] & valueBitsOf(encoding)
                         : normalize(texel[channel], encoding, texture.channelBits);
  }
  return texel;
}

}  // namespace hostwarp::device
