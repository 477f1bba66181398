// What a texture or surface object is to a kernel: the device address of this descriptor.
// Freestanding: the device library includes it.
#pragma once

#include "abi/kernel.h"

namespace hostwarp::abi {

constexpr u32 kMaxMipmapLevels = 18;
// Filter weights and levels of detail are fixed-point numbers, as on the GPU.
constexpr u32 kWeightBits = 8;
constexpr u32 kWholeWeight = 1U << kWeightBits;

// An instruction for one shape reads zeros from a texture of another. A 1D array is a plane of one
// row, and every plane and cube has layers.
enum class TextureShape : u32 { Buffer, Plane, Volume, Cube };

// The values are those of CUaddress_mode.
enum class AddressMode : u32 { Wrap, Clamp, Mirror, Border };

// How a channel's bits become a value. Those from Float on give floats.
enum class Encoding : u32 { Unsigned, Signed, Float, Half, Srgb };

// What a surface instruction does outside the surface.
enum class Boundary : u32 { Trap, Clamp, Zero };

struct TextureAxis {
  u32 size;  // In texels, at level 0.
  AddressMode mode;
};

// Texels lie in rows, rows in slices (layers, faces or depths), and slices in levels.
struct Texture {
  u64 texels;  // Aligned to a word.
  TextureShape shape;
  TextureAxis axes[3];
  u32 rowTexels;  // At level 0.
  u32 layers;     // Each of a cube's has six slices.
  u32 levels;
  u32 dimensions, isLayered;  // Only for queries.
  u32 firstTexel[kMaxMipmapLevels];

  u32 texelBytesLog2;
  u32 channels;
  u32 channelBits;
  Encoding encodings[4];
  u32 normalizesValues;
  u32 border[4];  // The words of a texel.
  // For each sRGB code, a float whose low half is replaced by the high half of the float that has
  // its exponent in the filter.
  u64 srgbTable;

  u32 normalizesCoordinates;
  u32 filtersTexels;
  u32 filtersLevels;
  u32 filtersAcrossFaces;
  u32 isAnisotropic;
  int levelBias, minLevel, maxLevel;  // With kWeightBits of fraction.
};

}  // namespace hostwarp::abi
