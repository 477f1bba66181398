// The matrix instructions that a whole warp does at once. Compiled kernels describe them, and the
// routines of src/tiles do them on registers that lie in memory.
//
// Matrices are cut into blocks of 8 lines: rows of A, C and D, or columns of B. The four lanes of a
// quad share one line of each block.
#pragma once

#include "abi/kernel.h"

namespace hostwarp::abi {

using u8 = unsigned char;
using u16 = unsigned short;

constexpr u32 kQuadLanes = 4;
constexpr u32 kBlockLines = 8;

enum class Element : u8 { F16, Bf16, Tf32, E4m3, E5m2, F32, F64, S8, U8, S4, U4, B1, S32 };

constexpr u32 bitsOf(Element element) {
  constexpr u8 kBits[] = {16, 16, 32, 8, 8, 32, 64, 8, 8, 4, 4, 1, 32};
  return kBits[static_cast<u32>(element)];
}

struct TileOperation {
  enum Kind : u8 {
    // D = A B + C. The inputs are C, A, B, and then what the flags add.
    kProduct,
    // Four products of 8 by 4 by 8 halves. Each is among a quad of the lower half of the warp and
    // the same quad of the upper half.
    kQuadPairProduct,
    // Each lane gives `words` words. In the order of the lanes, they fill as many registers.
    kSpread,
    kCollect,  // The reverse.
  };
  enum Flag : u16 {
    kNegates = 1 << 0,  // The products.
    kSaturates = 1 << 1,
    kXor = 1 << 2,             // Single bits are otherwise combined by `and`.
    kSparse = 1 << 3,          // A has half its registers, and the metadata is an input.
    kMayIgnoreC = 1 << 4,      // The last input is 0 if C is to count as zeros.
    kThroughHalves = 1 << 5,   // fp8 is widened to f16, and C is added afterwards.
    kShortSums = 1 << 6,       // An f32 result keeps only `fractionBits`.
    kIsAsynchronous = 1 << 7,  // The result is the thread's only after a wait.
    kAAcrossK = 1 << 8,        // For quad pairs: a lane has one k, not one line.
    kBAcrossK = 1 << 9,
    // The words are not registers. Each lane's are in memory, at the address that it has in
    // register 0, or in 0 and 1 for a generic one.
    kInShared = 1 << 10,
    kInGeneric = 1 << 11,
    kOnTaints = 1 << 12,  // The registers hold the taints of the operands: see abi/check.h.
  };

  u16 flags = 0;
  Kind kind = kProduct;

  u8 rowBlocks = 0, columnBlocks = 0;
  u8 depth = 0;  // The registers that a lane has of each block of B.
  Element a = Element::F16, b = Element::F16, sum = Element::F32;
  u8 selector = 0;  // Of the lanes that hold a sparse A's metadata.
  // Floats are aligned to the largest exponent and cut to `fractionBits`, `fusedDepth` registers
  // at a time. With 0 bits, each term is a fused multiply-add instead.
  u8 fractionBits = 0, fusedDepth = 0;
  u8 rounding = 0;  // Of f64: to nearest, toward zero, down or up.

  u8 words = 0;
  u8 transposedBytes = 0;  // Unless 0, each block lies across k in elements of this size.
  u8 unused = 0;

  constexpr bool has(u32 any) const { return (flags & any) != 0; }
  constexpr bool multiplies() const { return kind == kProduct || kind == kQuadPairProduct; }
  constexpr bool isInMemory() const { return has(kInShared | kInGeneric); }

  // Where the operands of a product are among its inputs. An f64 is two registers.
  constexpr u32 sumsOfBlock() const { return bitsOf(sum) / 16; }
  constexpr u32 sums() const { return rowBlocks * columnBlocks * sumsOfBlock(); }
  constexpr u32 firstOfA() const { return sums(); }
  constexpr u32 firstOfB() const { return firstOfA() + (rowBlocks * depth >> has(kSparse)); }
  constexpr u32 metadata() const { return firstOfB() + columnBlocks * depth; }

  constexpr u32 indexInA(u32 rowBlock, u32 step) const { return step * rowBlocks + rowBlock; }
  constexpr u32 indexInB(u32 columnBlock, u32 step) const { return columnBlock * depth + step; }
  // The first of the registers with a lane's two neighbouring elements of that block.
  constexpr u32 indexInSums(u32 rowBlock, u32 columnBlock) const {
    return (columnBlock * rowBlocks + rowBlock) * sumsOfBlock();
  }
};
static_assert(sizeof(TileOperation) == 16);

struct TileRegister {
  u32 lanes[kWarpSize];
};
constexpr u32 kTileAddressRegisters = 2;

// It is followed by the number of each output's register and then of each input's, as u16. An
// output may be the same as the input with its index in C, but as no other.
struct TileInstruction {
  TileOperation operation;
  u16 outputs, inputs;
};

// Addresses in registers count from `base`. Lanes that take no part give zeros.
using TileRoutine = void (*)(const TileInstruction* instruction, TileRegister* registers, u32 lanes,
                             char* base);
constexpr u32 kVectorUnits = 3;  // Of 128, 256 and 512 bits.
constexpr u32 vectorUnitOf(u32 bits) { return bits / 256; }

}  // namespace hostwarp::abi
