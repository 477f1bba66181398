// The formats of texels.
#pragma once

#include <cuda.h>

#include <span>

#include "abi/texture.h"

namespace hostwarp::core {

struct TexelFormat {
  // Fails unless arrays can hold it.
  static const TexelFormat& of(CUarray_format code, unsigned channels);
  static std::span<const TexelFormat> all();

  unsigned texelBytes() const { return channels * channelBits / 8; }
  bool isInteger() const { return encoding < abi::Encoding::Float; }
  // Whether a texture may read the format as normalised floats.
  bool isNarrowInteger() const { return isInteger() && channelBits < 32; }

  CUarray_format code;
  unsigned channels;
  unsigned channelBits;
  abi::Encoding encoding;
  bool isAlwaysNormalized = false;
};

// Kernels index texels, and words, with 32 bits.
void checkTextureSize(size_t bytes, const TexelFormat& format);

[[noreturn]] void refusePackedFormat();

}  // namespace hostwarp::core
