// How a warp holds matrices. All are cut into blocks of 8 rows, and the four lanes of a quad share
// one row of each block: a register of each for A, or for a column of B, and two neighbouring
// elements of each for C and D. WMMA, whose layouts are opaque, uses the same as mma.sync.
#pragma once

#include "abi/tiles.h"
#include "compiler/ptx/op.h"

namespace hostwarp::compiler::lowering {

using abi::kBlockLines;
using abi::kQuadLanes;

struct MatrixShape {
  explicit MatrixShape(const Op& op);

  unsigned rowBlocks() const { return m / kBlockLines; }
  unsigned columnBlocks() const { return n / kBlockLines; }
  // How many registers of each lane one row of A or column of B takes.
  unsigned depth(Type type) const { return k / kQuadLanes / elementsPerRegister(type); }

  // The index of the first of a lane's two elements in that block.
  unsigned elementOfC(unsigned rowBlock, unsigned columnBlock) const {
    return 2 * (columnBlock * rowBlocks() + rowBlock);
  }
  unsigned elementsOfC() const { return 2 * rowBlocks() * columnBlocks(); }

  static unsigned elementsPerRegister(Type type) { return std::max(1U, 32 / bitsOf(type)); }

  unsigned m = 0, n = 0, k = 0;
};

// The type of the registers that hold elements of this one.
inline Type registerType(Type element) {
  return element == Type::F32 || element == Type::F64 ? element : Type::B32;
}

// WMMA's f16 operands always have eight registers, of which some are copies.
unsigned registersListed(const Op& op, Type element, unsigned needed);

// A register of A or B is a block of 128 bytes. The warp loads up to four at once, each lane a run.
struct Blocks {
  unsigned count = 0;
  unsigned transposedBytes = 0;  // See abi::TileOperation.
  unsigned longestRun = 16;      // Of the bytes that follow each other in memory.
};
// Gives a pointer to a byte of a block.
using BlockAddress = llvm::function_ref<Value*(Value* index, Value* byte)>;
ValueList loadBlocks(Op& op, const Blocks& blocks, BlockAddress addressOf,
                     llvm::function_ref<void(Value* address, unsigned bytes)> afterEachLoad = {});

// Across the whole warp. The value is an integer of 32 bits, or a float.
Value* shuffle(Builder& b, Value* value, Value* sourceLane);

}  // namespace hostwarp::compiler::lowering
