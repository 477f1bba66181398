#include "core/textures/sampling.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/status.h"

namespace hostwarp::core {
namespace {

using abi::AddressMode;
using abi::Encoding;
using abi::Texture;

constexpr unsigned kFlags = CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES |
                            CU_TRSF_SRGB | CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION |
                            CU_TRSF_SEAMLESS_CUBEMAP;

// NaN gives 0.
float within(float x, float low, float high) {
  return std::isnan(x) ? 0 : std::clamp(x, low, high);
}

double linearOf(unsigned srgbCode) {
  const double x = srgbCode / 255.0;
  return x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4);
}

float srgbOf(float x) {
  return x <= 0.0031308f ? x * 12.92f : 1.055f * std::pow(x, 1 / 2.4f) - 0.055f;
}

uint32_t halfTowardsZero(float x) {
  const auto nearest = static_cast<_Float16>(x);
  return std::bit_cast<uint16_t>(nearest) - (std::abs(static_cast<float>(nearest)) > std::abs(x));
}

// The border is a texel like any other. Integers take the bits of the colour as they are.
uint32_t encodeBorder(const Texture& texture, Encoding encoding, float colour) {
  if (encoding == Encoding::Half) return halfTowardsZero(colour);
  if (!texture.normalizesValues) return std::bit_cast<uint32_t>(colour);
  const bool isSigned = encoding == Encoding::Signed;
  const float fraction = within(colour, isSigned ? -1 : 0, 1);
  const int one = (1 << (texture.channelBits - isSigned)) - 1;
  return std::lrint((encoding == Encoding::Srgb ? srgbOf(fraction) : fraction) * one);
}

void describeValues(Texture& texture, const CUDA_TEXTURE_DESC& sampling,
                    const TexelFormat& format) {
  texture.channels = format.channels;
  texture.channelBits = format.channelBits;
  texture.normalizesValues =
      format.isAlwaysNormalized ||
      (format.isNarrowInteger() && !(sampling.flags & CU_TRSF_READ_AS_INTEGER));
  std::ranges::fill(texture.encodings, format.encoding);
  // The last of several channels is alpha, which stays linear.
  if ((sampling.flags & CU_TRSF_SRGB) && texture.normalizesValues &&
      format.encoding == Encoding::Unsigned && format.channelBits == 8)
    std::fill_n(texture.encodings, std::max(format.channels - 1, 1U), Encoding::Srgb);

  const unsigned bytes = format.channelBits / 8;
  for (unsigned i = 0; i < format.channels; ++i) {
    const uint32_t bits = encodeBorder(texture, texture.encodings[i], sampling.borderColor[i]);
    std::memcpy(reinterpret_cast<std::byte*>(texture.border) + i * bytes, &bits, bytes);
  }
}

void describeAddressing(Texture& texture, const CUDA_TEXTURE_DESC& sampling, bool isMipmapped) {
  const bool isCube = texture.shape == abi::TextureShape::Cube;
  texture.normalizesCoordinates =
      (sampling.flags & CU_TRSF_NORMALIZED_COORDINATES) || isMipmapped || isCube;
  texture.filtersAcrossFaces = (sampling.flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0;
  require(isCube || !texture.filtersAcrossFaces);
  for (unsigned i = 0; i < 3; ++i) {
    const auto mode = static_cast<AddressMode>(sampling.addressMode[i]);
    require(mode <= AddressMode::Border);
    const bool applies = texture.normalizesCoordinates || mode == AddressMode::Border;
    texture.axes[i].mode = applies && !texture.filtersAcrossFaces ? mode : AddressMode::Clamp;
  }
}

void describeFilters(Texture& texture, const CUDA_TEXTURE_DESC& sampling) {
  const auto isLinear = [](CUfilter_mode mode) {
    require(static_cast<unsigned>(mode) <= CU_TR_FILTER_MODE_LINEAR);
    return mode == CU_TR_FILTER_MODE_LINEAR;
  };
  const auto fixed = [](float level, float low, float high) {
    return static_cast<int>(within(level, low, high) * abi::kWholeWeight);
  };
  const float last = texture.levels - 1;
  texture.filtersTexels = isLinear(sampling.filterMode);
  texture.filtersLevels = isLinear(sampling.mipmapFilterMode) && texture.levels > 1;
  texture.isAnisotropic = sampling.maxAnisotropy > 1;
  texture.levelBias = fixed(sampling.mipmapLevelBias, -16, 16);
  texture.minLevel = fixed(sampling.minMipmapLevelClamp, 0, last);
  texture.maxLevel = fixed(sampling.maxMipmapLevelClamp, 0, last);
}

}  // namespace

void describeSampling(Texture& texture, const CUDA_TEXTURE_DESC& sampling,
                      const TexelFormat& format, bool isMipmapped) {
  require((sampling.flags & ~kFlags) == 0);
  describeValues(texture, sampling, format);
  describeAddressing(texture, sampling, isMipmapped);
  describeFilters(texture, sampling);
}

// As on the GPU, each run of eight codes shares an exponent, and each has an 8-bit mantissa.
std::span<const uint32_t, 256> srgbTable() {
  static const auto kTable = [] {
    std::array<uint32_t, 256> table{};
    for (unsigned code = 0; code < table.size(); ++code) {
      const int exponent = std::max(std::ilogb(static_cast<float>(linearOf(code | 7))), -7);
      const double unit = std::ldexp(1.0, exponent - 7);
      const float value = std::round(linearOf(code) / unit) * unit;
      table[code] = std::bit_cast<uint32_t>(value) |
                    std::bit_cast<uint32_t>(std::ldexp(1.0f, exponent)) >> 16;
    }
    return table;
  }();
  return kTable;
}

}  // namespace hostwarp::core
