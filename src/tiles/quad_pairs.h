// Where the operands of mma.m8n8k4 with f16 factors are.
#pragma once

#include "tiles/operands.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {

// One of the eight results of a lane.
class QuadPairResult {
 public:
  static constexpr u32 kCount = 8, kDepth = 4;

  QuadPairResult(const TileProduct& product, u32 lane, u32 index)
      : product_(product), lane_(lane), index_(index) {
    const bool isWide = product.operation.sum == Element::F32;
    row_ = (isWide ? (lane & 1) | (index & 2) : lane & 3) | (lane & 16) >> 2;
    column_ = isWide ? (lane & 2) | (index & 5) : index;
  }

  // A word, and how far up in it an element is.
  struct Place {
    u32& word;
    u32 shift;
  };

  Place a(u32 k) const { return factor(product_.a, TileOperation::kAAcrossK, row_, k); }
  Place b(u32 k) const { return factor(product_.b, TileOperation::kBAcrossK, column_, k); }
  Place c() const { return sum(product_.c); }
  Place d() const { return sum(product_.d); }

 private:
  Place factor(WarpRegisters held, u32 acrossK, u32 line, u32 k) const {
    const bool isAcross = product_.operation.has(acrossK);
    const u32 holder = (lane_ & 12) | (line & 4) << 2 | (isAcross ? k : line & 3);
    const u32 element = isAcross ? line & 3 : k;
    return {held[element / 2].lanes[holder], element % 2 * 16};
  }

  Place sum(WarpRegisters held) const {
    if (product_.operation.sum == Element::F32) return {held[index_].lanes[lane_], 0};
    return {held[index_ / 2].lanes[lane_], index_ % 2 * 16};
  }

  const TileProduct& product_;
  u32 lane_, index_, row_, column_;
};

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
