#pragma once

#include <llvm/IR/IRBuilder.h>

namespace hostwarp::compiler {

// Dividing by zero gives `byZero`, and the most negative number divided by -1 wraps.
inline llvm::Value* divideSafely(llvm::IRBuilderBase& builder, llvm::Instruction::BinaryOps opcode,
                                 llvm::Value* dividend, llvm::Value* divisor, llvm::Value* byZero) {
  using llvm::Instruction;
  llvm::Value* one = llvm::ConstantInt::get(divisor->getType(), 1);
  llvm::Value* allOnes = llvm::Constant::getAllOnesValue(divisor->getType());
  llvm::Value* safe =
      opcode == Instruction::SDiv || opcode == Instruction::SRem
          ? builder.CreateSelect(builder.CreateICmpULE(builder.CreateAdd(divisor, one), one), one,
                                 divisor)
          : builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, divisor, one);
  llvm::Value* result = builder.CreateBinOp(opcode, dividend, safe);
  if (opcode == Instruction::SDiv) {
    result = builder.CreateSelect(builder.CreateICmpEQ(divisor, allOnes),
                                  builder.CreateNeg(dividend), result);
  }
  return builder.CreateSelect(builder.CreateIsNull(divisor), byZero, result);
}

}  // namespace hostwarp::compiler
