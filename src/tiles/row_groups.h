// Products are made with a row of A, C and D in each lane of a vector. An element of B is then the
// same for all lanes, and costs only a load.
#pragma once

#include <array>

#include "tiles/operands.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {

// For each lane of a quad, the word that it holds of each row.
using Quad = std::array<Words, kQuadLanes>;

// As many rows as a vector has lanes: those of four parts of registers, in an order of its own.
class RowGroup {
 public:
  static u32 countOf(const TileOperation& operation) {
    return (operation.rowBlocks * kParts + kQuadLanes - 1) / kQuadLanes;
  }

  // With too few rows, some are there twice.
  RowGroup(const TileOperation& operation, u32 number)
      : firstBlock_(number * kQuadLanes / kParts),
        firstPart_(number * kQuadLanes % kParts),
        nextBlock_(operation.rowBlocks > 1) {}

  // `registerOf` takes a block of rows.
  template <class RegisterOf>
  [[gnu::always_inline]] Quad read(RegisterOf registerOf) const {
    Quad parts;
    forEach<kQuadLanes>([&](u32 i) { parts[i] = partOf(registerOf(blockOf(i)), partAt(i)); });
    return transposed(parts);
  }

  template <class RegisterOf>
  [[gnu::always_inline]] void write(RegisterOf registerOf, const Quad& words) const {
    const Quad parts = transposed(words);
    forEach<kQuadLanes>([&](u32 i) { setPart(registerOf(blockOf(i)), partAt(i), parts[i]); });
  }

 private:
  u32 blockOf(u32 i) const { return firstBlock_ + i / kParts * nextBlock_; }
  u32 partAt(u32 i) const { return firstPart_ + i % kParts; }

  // Within each quad.
  [[gnu::always_inline]] static Quad transposed(const Quad& v) {
    const Words even = interleave<1, 0>(v[0], v[1]), odd = interleave<1, 2>(v[0], v[1]);
    const Words laterEven = interleave<1, 0>(v[2], v[3]), laterOdd = interleave<1, 2>(v[2], v[3]);
    return {interleave<2, 0>(even, laterEven), interleave<2, 2>(even, laterEven),
            interleave<2, 0>(odd, laterOdd), interleave<2, 2>(odd, laterOdd)};
  }

  // Takes runs from each in turn, from an offset in each quad.
  template <size_t Run, size_t Offset>
  static Words interleave(Words a, Words b) {
    return [&]<size_t... I>(std::index_sequence<I...>) {
      return __builtin_shufflevector(
          a, b, (I / 4 * 4 + Offset + I % 4 / (2 * Run) + I % Run + I / Run % 2 * kLanes)...);
    }(std::make_index_sequence<kLanes>());
  }

  u32 firstBlock_, firstPart_, nextBlock_;
};

// Vectors of sums that are made together. They and their scales fill half the registers.
constexpr u32 kColumnsAtOnce = kLanes == 16 ? 8 : 4;

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
