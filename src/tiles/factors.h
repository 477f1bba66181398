// Factors laid out so that a vector of sums, as its register holds them, can load what it needs.
#pragma once

#include "tiles/vectors.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {

// Words of a block of A. Each is copied to all lanes of its row's quad, and has a place of its own.
template <u32 Places>
struct Rows {
  Words words[kParts][Places];

  // Fills a place for each lane of a quad.
  void set(u32 part, u32 first, Words own) {
    Words* places = &words[part][first];
    places[0] = permute<kLanes, [](size_t i) { return i & ~3U; }>(own);
    places[1] = permute<kLanes, [](size_t i) { return (i & ~3U) + 1; }>(own);
    places[2] = permute<kLanes, [](size_t i) { return (i & ~3U) + 2; }>(own);
    places[3] = permute<kLanes, [](size_t i) { return i | 3; }>(own);
  }
};

// Reorders a register of B: by the lane in the quad, then the even columns before the odd ones.
inline TileRegister reorderB(const TileRegister& held) {
  constexpr auto kSource = [](size_t i) { return (i % 4 * 2 + i / 4 % 2) * kQuadLanes + i / 8; };
  return as<TileRegister>(permute<kWarpSize, kSource>(as<Vector<u32, kWarpSize>>(held)));
}

constexpr u32 placeInReordered(u32 holder, u32 column) {
  return holder * kBlockLines + column * kQuadLanes;
}

// Of what one lane of each quad held, the word for each lane's first or second column.
inline Words columnsAt(const TileRegister& reordered, u32 holder, u32 column) {
  const auto quad =
      load<Vector<u32, kQuadLanes>>(&reordered.lanes[placeInReordered(holder, column)]);
  return permute<kLanes, [](size_t i) { return i % kQuadLanes; }>(quad);
}

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
