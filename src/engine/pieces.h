// The stretches of memory that asynchronous copies come down to, and moving their bytes.
#pragma once

#include <cstddef>

#include "abi/bulk_copy.h"

namespace hostwarp::engine {

// What happens to the bytes on their way.
struct Treatment {
  abi::Reduction reduction = abi::Reduction::None;
  abi::ElementType type = abi::ElementType::U8;  // Of a reduction.
  bool roundsToTf32 = false;
  bool fillsWithNaN = false;  // Rather than with zeros, where there is no source.

  bool keepsBits() const { return reduction == abi::Reduction::None && !roundsToTf32; }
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
