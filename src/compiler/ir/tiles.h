// Matrix instructions in kernel IR. One call to __hw_tile does the operation, and each of its
// results is a call to __hw_tile_result that names it.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Instructions.h>

#include "abi/tiles.h"

namespace llvm {
class IRBuilderBase;
}

namespace hostwarp::compiler {

// The operands of both __hw_tile and __hw_run_tile start with all lanes, and the operation.
constexpr unsigned kFirstTileInput = 2;

// Inputs have 32 bits, and results are i32.
llvm::SmallVector<llvm::Value*> emitTile(llvm::IRBuilderBase& builder,
                                         const abi::TileOperation& operation,
                                         llvm::ArrayRef<llvm::Value*> inputs);

abi::TileOperation operationOf(const llvm::CallInst& tile);
llvm::Constant* encode(llvm::LLVMContext& context, const abi::TileOperation& operation);

inline auto inputsOf(llvm::CallInst& tile) { return drop_begin(tile.args(), kFirstTileInput); }
unsigned outputCountOf(const abi::TileOperation& operation);

// In order, with null for those that nothing uses. Equal results are merged.
llvm::SmallVector<llvm::CallInst*> resultsOf(llvm::CallInst& tile);

}  // namespace hostwarp::compiler
