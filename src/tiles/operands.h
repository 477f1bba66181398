// The operands of one matrix instruction, and the routines for each kind.
#pragma once

#include "tiles/vectors.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {

using abi::Element;
using abi::TileOperation;

// Some registers of a warp, in any order.
class WarpRegisters {
 public:
  WarpRegisters(TileRegister* all, const abi::u16* numbers) : all_(all), numbers_(numbers) {}
  // Of a short array, in its own order.
  explicit WarpRegisters(TileRegister* array) : all_(array), numbers_(kCounting) {}

  TileRegister& operator[](u32 index) const { return all_[numbers_[index]]; }
  WarpRegisters from(u32 first) const { return {all_, numbers_ + first}; }

 private:
  static constexpr abi::u16 kCounting[] = {0, 1, 2, 3, 4, 5, 6, 7};

  TileRegister* all_;
  const abi::u16* numbers_;
};

// A sparse A with its zeros filled in.
struct Expanded {
  static constexpr u32 kMostRegisters = 8;

  TileRegister values[kMostRegisters];
  TileRegister listed[kMostRegisters];  // All ones, except for those zeros.
};

// D = A B + C, with a dense A.
struct TileProduct {
  const TileOperation& operation;
  WarpRegisters d, c, a, b;
  bool addsC = true;
  TileRegister* listed = nullptr;  // For an A that was sparse.
};

void multiplyFloats(const TileProduct& product);
void multiplyDoubles(const TileProduct& product);
void multiplyIntegers(const TileProduct& product);
void multiplyQuadPairs(const TileProduct& product);
void expandSparse(const TileOperation& operation, WarpRegisters a, const TileRegister& metadata,
                  Expanded& expanded);

// For kSpread and kCollect.
void move(const TileOperation& operation, WarpRegisters outputs, WarpRegisters inputs);
void spreadFromMemory(const TileOperation& operation, WarpRegisters outputs,
                      const TileRegister* addresses, u32 lanes, const char* base);
void collectInMemory(const TileOperation& operation, WarpRegisters inputs,
                     const TileRegister* addresses, u32 lanes, char* base);

// What follows for the taints of the results.
void taintProduct(const TileProduct& product);
void taintQuadPairs(const TileProduct& product);
void taintMove(const TileOperation& operation, WarpRegisters outputs, WarpRegisters inputs);

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
