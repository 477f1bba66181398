#include "compiler/ptx/signatures.h"

#include <bit>

namespace hostwarp::compiler::lowering {

llvm::Type* passedType(llvm::LLVMContext& context, const ptx::ParsedVariable& parameter) {
  if (parameter.space == ptx::StateSpace::Reg)
    return llvm::Type::getIntNTy(context, bitsOf(parameter.type) * parameter.vectorWidth);
  if (std::has_single_bit(parameter.bytes) && parameter.bytes <= 8)
    return llvm::Type::getIntNTy(context, 8 * parameter.bytes);
  return llvm::PointerType::get(context, 0);
}

CallSignature::CallSignature(llvm::LLVMContext& context, const ptx::ParsedFunction& function) {
  llvm::Type* result = llvm::Type::getVoidTy(context);
  if (function.results.size() == 1 && passedType(context, function.results[0])->isIntegerTy())
    result = passedType(context, function.results[0]);
  else
    resultPointers = function.results.size();

  llvm::SmallVector<llvm::Type*> arguments(resultPointers, llvm::PointerType::get(context, 0));
  for (const ptx::ParsedVariable& parameter : function.parameters) {
    if (function.isKernel) break;  // Its parameters are in the parameter buffer.
    arguments.push_back(passedType(context, parameter));
    if (!arguments.back()->isPointerTy() || parameter.bytes == 0) continue;
    llvm::AttrBuilder copied(context);
    copied.addByValAttr(llvm::ArrayType::get(llvm::Type::getInt8Ty(context), parameter.bytes));
    copied.addAlignmentAttr(parameter.alignment);
    attributes = attributes.addParamAttributes(context, arguments.size() - 1, copied);
  }
  type = llvm::FunctionType::get(result, arguments, false);
}

}  // namespace hostwarp::compiler::lowering
