// Pieces: the contiguous ranges into which asynchronous copies are split, and how they are moved.
#pragma once

#include <cstddef>

#include "abi/bulk_copy.h"

namespace hostwarp::engine {

constexpr uint32_t kFloatSign = 0x80000000, kFloatInfinity = 0x7f800000, kFloatNaN = 0x7fffffff;

// To the nearest, with ties to even. cvt.rna rounds them away from zero.
inline uint32_t roundToTf32(uint32_t bits) {
  constexpr uint32_t kDroppedBits = 13, kLeastKept = 1 << kDroppedBits;
  const bool isNaN = static_cast<int32_t>(bits & ~kFloatSign) > int32_t{kFloatInfinity};
  return (isNaN ? kFloatNaN : bits + kLeastKept / 2 - 1 + (bits >> kDroppedBits & 1)) & -kLeastKept;
}

// What happens to the bytes on their way.
struct Treatment {
  abi::BulkReduction reduction = abi::BulkReduction::None;
  abi::ElementType type = abi::ElementType::U8;  // Of a reduction.
  bool roundsToTf32 = false;
  bool fillsWithNaN = false;  // Rather than with zeros, where there is no source.
};

// These are host addresses. A bad one faults.
struct Piece {
  std::byte* target;
  const std::byte* source;  // Null to fill the target.
  uint32_t bytes;
  Treatment treatment = {};
};

// A reduction is atomic for each element, and needs whole units.
void moveBytes(const Piece& piece);

}  // namespace hostwarp::engine
