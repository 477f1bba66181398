// How PTX functions are called in kernel IR. A parameter or result with the size of an integer is
// passed as that integer. A larger parameter is passed `byval`, and a larger result through a
// leading pointer.
#pragma once

#include <llvm/IR/Attributes.h>
#include <llvm/IR/DerivedTypes.h>

#include "ptx/module.h"

namespace hostwarp::compiler::lowering {

struct Signature {
  Signature(llvm::LLVMContext& context, const ptx::Function& function);

  llvm::FunctionType* type;
  llvm::AttributeList attributes;
  unsigned resultPointers = 0;  // How many arguments come before the parameters.
};

// An integer, or a pointer if it is passed in memory.
llvm::Type* passedType(llvm::LLVMContext& context, const ptx::Variable& parameter);

}  // namespace hostwarp::compiler::lowering
