// Computes the low 32 bits of 64-bit sums and products from the low bits of their operands. A
// vector of those takes half the registers, and AVX2 has no 64-bit multiply.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/IRBuilder.h>

namespace hostwarp::compiler {

class LowHalves {
 public:
  // New code goes after the wide value's definition or, if that is no instruction, at the builder.
  llvm::Value* of(llvm::Value* wide, llvm::IRBuilder<>& builder, unsigned depth = 0);

 private:
  llvm::Value* derive(llvm::Instruction& wide, unsigned depth);

  llvm::DenseMap<llvm::Value*, llvm::Value*> known_;
};

}  // namespace hostwarp::compiler
