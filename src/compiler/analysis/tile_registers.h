// Allocates a tile register, in the warp's memory, for each operand and result of a matrix
// instruction.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

namespace llvm {
class CallInst;
class Function;
class Instruction;
class Value;
}  // namespace llvm

namespace hostwarp::compiler {

llvm::Value* withoutBitCasts(llvm::Value* value);

struct TileRegisters {
  llvm::DenseMap<const llvm::Value*, unsigned> numbers;
  unsigned count = 0;
};

// The residents are results of tiles, phis, and copies. Each lives in its register alone, up to its
// last use. Every input of a tile must be a resident, and every output have a result. As far as
// they can, a sum shares the register of its addend, and a phi that of its inputs.
TileRegisters allocateTileRegisters(llvm::Function& function,
                                    const llvm::SetVector<llvm::Instruction*>& residents);

}  // namespace hostwarp::compiler
