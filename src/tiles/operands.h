// The operands of one matrix instruction, and the routines for each kind.
#pragma once

#include "tiles/vectors.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {

using abi::Element;
using Operation = abi::TileOperation;

// Some registers of a warp, in any order.
class Registers {
 public:
  Registers(TileRegister* all, const abi::u16* numbers) : all_(all), numbers_(numbers) {}
  // Of a short array, in its own order.
  explicit Registers(TileRegister* array) : all_(array), numbers_(kCounting) {}

  TileRegister& operator[](u32 index) const { return all_[numbers_[index]]; }
  Registers from(u32 first) const { return {all_, numbers_ + first}; }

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
struct Product {
  const Operation& operation;
  Registers d, c, a, b;
  bool addsC = true;
  TileRegister* listed = nullptr;  // For an A that was sparse.
};

void multiplyFloats(const Product& product);
void multiplyDoubles(const Product& product);
void multiplyIntegers(const Product& product);
void multiplyQuadPairs(const Product& product);
void expandSparse(const Operation& operation, Registers a, const TileRegister& metadata,
                  Expanded& expanded);

// For kSpread and kCollect.
void move(const Operation& operation, Registers outputs, Registers inputs);
void spreadFromMemory(const Operation& operation, Registers outputs, const TileRegister* addresses,
                      u32 lanes, const char* base);
void collectInMemory(const Operation& operation, Registers inputs, const TileRegister* addresses,
                     u32 lanes, char* base);

// What follows for the taints of the results.
void taintProduct(const Product& product);
void taintQuadPairs(const Product& product);
void taintMove(const Operation& operation, Registers outputs, Registers inputs);

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
