// Ending a kernel from kernel IR.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/kernel.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {

// Splits the block, and leaves the builder before the same instruction.
inline void faultIf(llvm::IRBuilderBase& builder, llvm::Value* condition, abi::Fault fault) {
  llvm::Instruction* next = &*builder.GetInsertPoint();
  builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(condition, next, /*Unreachable=*/true));
  callPrimitive(builder, Primitive::Fault, builder.getVoidTy(),
                builder.getInt32(static_cast<unsigned>(fault)));
  builder.SetInsertPoint(next);
}

}  // namespace hostwarp::compiler
