// How PTX functions are called in kernel IR. A parameter or result with the size of an integer is
// passed as that integer. A larger parameter is passed `byval`, and a larger result through a
// leading pointer.
#pragma once

#include <llvm/IR/Attributes.h>
#include <llvm/IR/DerivedTypes.h>

#include "ptx/module.h"

namespace hostwarp::compiler::lowering {

struct CallSignature {
  CallSignature(llvm::LLVMContext& context, const ptx::ParsedFunction& function);

  llvm::FunctionType* type;
  llvm::AttributeList attributes;
  unsigned resultPointers = 0;  // How many arguments come before the parameters.
};

// An integer, or a pointer if it is passed in memory.
llvm::Type* passedType(llvm::LLVMContext& context, const ptx::ParsedVariable& parameter);

}  // namespace hostwarp::compiler::lowering
