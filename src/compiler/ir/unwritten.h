// The value of a variable that the program never set. It is not zero, as it need not be on a GPU.
#pragma once

#include <llvm/IR/Constants.h>

#include "abi/kernel.h"

namespace hostwarp::compiler {

// A value wide enough to be an address has a zero low byte, so that it needs no alignment test.
inline llvm::Constant* unwrittenValue(llvm::Type* type) {
  const unsigned bits = type->getPrimitiveSizeInBits();
  if (!(type->isIntegerTy() || type->isFloatingPointTy()) || bits < 8)
    return llvm::Constant::getNullValue(type);
  const llvm::APInt word(32, abi::kUnwrittenWord);
  const llvm::APInt value =
      bits < 32 ? word.trunc(bits) : llvm::APInt::getSplat(bits, word & ~0xffU);
  return llvm::ConstantExpr::getBitCast(llvm::ConstantInt::get(type->getContext(), value), type);
}

}  // namespace hostwarp::compiler
