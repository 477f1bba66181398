// A whole product of 16-bit matrices, with the bits that a kernel gets from a loop of mma over k.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#include "abi/device_profile.h"
#include "cpu/floats.h"
#include "cpu/vector_units.h"
#include "tiles/routines.h"

namespace hostwarp::libraries {
namespace {

using abi::kBlockLines;
using abi::kQuadLanes;
using abi::TileRegister;
using abi::u16;
using abi::u32;

constexpr abi::TileOperation kShape{.rowBlocks = 2, .columnBlocks = 8, .depth = 2};
constexpr u32 kSums = kShape.sums(), kInputs = kShape.metadata();
constexpr int64_t kRegisterDepth = int64_t{2} * kQuadLanes, kDepth = kShape.depth * kRegisterDepth;

// It adds to the sums in place.
struct MatrixInstruction {
  abi::TileInstruction head{kShape, kSums, kInputs};
  std::array<u16, kSums> outputs;
  std::array<u16, kInputs> inputs;
};

// Rows of A or columns of B, as a warp's registers, padded with zeros to whole instructions.
class Fragments {
 public:
  Fragments(const u16* elements, int64_t lines, int64_t depth, int64_t blocksOfTile)
      : steps_((depth + kDepth - 1) / kDepth * kShape.depth),
        registers_((lines / kBlockLines + blocksOfTile) * steps_) {
    for (int64_t line = 0; line < lines; ++line) {
      for (int64_t k = 0; k < depth; k += kRegisterDepth) {
        TileRegister& target = registers_[line / kBlockLines * steps_ + k / kRegisterDepth];
        std::memcpy(&target.lanes[line % kBlockLines * kQuadLanes], elements + line * depth + k,
                    std::min(kRegisterDepth, depth - k) * sizeof(u16));
      }
    }
  }

  int64_t steps() const { return steps_; }
  const TileRegister& at(int64_t firstLine, u32 block, int64_t step) const {
    return registers_[(firstLine / kBlockLines + block) * steps_ + step];
  }

 private:
  int64_t steps_;
  std::vector<TileRegister> registers_;
};

using Registers = std::array<TileRegister, kInputs>;

void loadFactors(Registers& registers, const Fragments& a, const Fragments& b, int64_t row,
                 int64_t column, int64_t firstStep) {
  for (u32 step = 0; step < kShape.depth; ++step) {
    for (u32 block = 0; block < kShape.rowBlocks; ++block)
      registers[kShape.firstOfA() + kShape.indexInA(block, step)] =
          a.at(row, block, firstStep + step);
    for (u32 block = 0; block < kShape.columnBlocks; ++block)
      registers[kShape.firstOfB() + kShape.indexInB(block, step)] =
          b.at(column, block, firstStep + step);
  }
}

u32 sumAt(const Registers& registers, u32 row, u32 column) {
  const u32 index = kShape.indexInSums(row / kBlockLines, column / kBlockLines) + column % 2;
  return registers[index].lanes[row % kBlockLines * kQuadLanes + column % kBlockLines / 2];
}

}  // namespace

// A is m by k, the transpose of B is n by k, and the sums are m by n floats, all row by row.
extern "C" [[gnu::visibility("default")]] void hostwarp_multiply(abi::Capability capability,
                                                                 bool isBfloat16, const u16* a,
                                                                 const u16* transposedB, u32* sums,
                                                                 int64_t m, int64_t n, int64_t k) {
  const abi::TensorCores& cores = abi::findProfile(capability)->tensorCores;
  MatrixInstruction instruction;
  abi::TileOperation& operation = instruction.head.operation;
  operation.a = operation.b = isBfloat16 ? abi::Element::Bf16 : abi::Element::F16;
  operation.fractionBits = cores.fractionBits;
  operation.fusedDepth = cores.fusedDepth;
  std::iota(instruction.outputs.begin(), instruction.outputs.end(), 0);
  std::iota(instruction.inputs.begin(), instruction.inputs.end(), 0);

  const abi::TileRoutine multiply = tiles::kRoutines[abi::vectorUnitOf(cpu::vectorBits())];
  const Fragments left(a, m, k, kShape.rowBlocks), right(transposedB, n, k, kShape.columnBlocks);
  constexpr int64_t kRows = int64_t{kShape.rowBlocks} * kBlockLines,
                    kColumns = int64_t{kShape.columnBlocks} * kBlockLines;
  const cpu::DefaultFloats floats;
  for (int64_t column = 0; column < n; column += kColumns) {
    for (int64_t row = 0; row < m; row += kRows) {
      alignas(64) Registers registers{};
      for (int64_t step = 0; step < left.steps(); step += kShape.depth) {
        loadFactors(registers, left, right, row, column, step);
        multiply(&instruction.head, registers.data(), ~0U, nullptr);
      }
      for (int64_t i = 0; i < std::min(kRows, m - row); ++i) {
        for (int64_t j = 0; j < std::min(kColumns, n - column); ++j)
          sums[(row + i) * n + column + j] = sumAt(registers, i, j);
      }
    }
  }
}

}  // namespace hostwarp::libraries
