// What a CUtensorMap holds here. The driver API writes it, tensormap.replace edits it, and the
// engine reads it.
#pragma once

#include <cstdint>

namespace hostwarp::abi {

// Numbered as in tensormap.replace, which differs from the driver API.
enum class ElementType : uint8_t {
  U8,
  U16,
  U32,
  S32,
  U64,
  S64,
  F16,
  F32,
  F32Ftz,
  F64,
  BF16,
  TF32,
  TF32Ftz,
  Count,
};

constexpr bool isFloat(ElementType type) { return type >= ElementType::F16; }

constexpr unsigned bytesOf(ElementType type) {
  using enum ElementType;
  if (type == U8) return 1;
  if (type == U16 || type == F16 || type == BF16) return 2;
  return type == U64 || type == S64 || type == F64 ? 8 : 4;
}

enum class TensorMode : uint8_t { Tiled, Im2col };

// Bulk copies move memory in aligned units of this size, and swizzles permute them.
constexpr unsigned kBulkUnit = 16;
// Fills each 16 bits outside a tensor, if its map asks for NaNs. These bits are a NaN in every
// float format.
constexpr uint16_t kOutOfBoundsNaN = 0x7ff7;

// Counts are stored less one. Kernels build maps from zeros, and what they leave out is then 1.
struct TensorMap {
  static constexpr unsigned kMostDimensions = 5, kMostPixelDimensions = kMostDimensions - 2;
  static constexpr unsigned kAlignment = 64;
  static constexpr unsigned kLargestBox = 256, kLargestStep = 8;
  static constexpr unsigned kStrideBits = 40;
  static constexpr unsigned kWidestInterleave = 2, kWidestSwizzle = 3;

  uint64_t address;
  uint64_t unused;  // CUTLASS and Triton clear a bit here, to work round a bug in the driver.
  uint64_t strides[kMostDimensions];  // In bytes, from the second dimension on.
  uint32_t sizesLessOne[kMostDimensions];
  uint8_t boxLessOne[kMostDimensions];  // For im2col, the first is for the channels of a pixel.
  uint8_t stepsLessOne[kMostDimensions];
  uint8_t rankLessOne;
  ElementType type;
  uint8_t interleave;  // The size of a group of channels, in units. 0 for none.
  uint8_t swizzle;     // It permutes 2 to this power of units.
  uint8_t fillsWithNaN;
  TensorMode mode;

  // For im2col: how far the box that the filter's corner moves in is from each edge of the image.
  int16_t lowerCorner[kMostPixelDimensions], upperCorner[kMostPixelDimensions];
  uint16_t pixels;

  uint8_t padding[22];

  constexpr unsigned swizzleBytes() const { return kBulkUnit << swizzle; }
  // With interleaving, a group of channels takes the place of an element.
  constexpr unsigned firstPixelDimension() const { return interleave ? 0 : 1; }
};
static_assert(sizeof(TensorMap) == 128);

// The width of each corner and offset of an im2col copy. The pixel dimensions share 16 bits.
constexpr unsigned pixelOffsetBits(unsigned rank) { return 16 / (rank - 2); }

}  // namespace hostwarp::abi
