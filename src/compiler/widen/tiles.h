// Widens what placeTiles leaves. A gang is then a whole warp, or a whole block that is smaller.
#pragma once

#include "compiler/widen/gang.h"

namespace hostwarp::compiler {

llvm::Value* readTileRegister(Gang& gang, const llvm::CallInst& call);
void writeTileRegister(Gang& gang, const llvm::CallInst& call);
void runTile(Gang& gang, const llvm::CallInst& call);

// `numbers` is the array that follows an abi::TileInstruction.
void callTileRoutine(Gang& gang, const abi::TileOperation& operation, llvm::Constant* numbers,
                     llvm::Value* registers, llvm::Value* base);

}  // namespace hostwarp::compiler
