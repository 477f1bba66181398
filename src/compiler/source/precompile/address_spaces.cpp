#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/conventions.h"
#include "compiler/source/precompile/steps.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

bool isInMergedSpace(const Value& value) {
  const auto* type = dyn_cast<PointerType>(value.getType());
  return type && type->getAddressSpace() != kGenericSpace &&
         type->getAddressSpace() != kSharedSpace;
}

}  // namespace

void flattenAddressSpaces(Module& module) {
  PointerType* generic = PointerType::get(module.getContext(), kGenericSpace);
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (!isInMergedSpace(variable)) continue;
    // An instruction's type can change in place, but a constant expression's cannot.
    convertUsersOfConstantsToInstructions({&variable});
    variable.removeDeadConstantUsers();
    variable.mutateType(generic);
  }

  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (isInMergedSpace(instruction)) instruction.mutateType(generic);
      for (Use& operand : instruction.operands()) {
        auto* constant = dyn_cast<Constant>(operand);
        if (!constant || !isInMergedSpace(*constant)) continue;
        operand = constant->isNullValue() ? ConstantPointerNull::get(generic)
                                          : ConstantExpr::getAddrSpaceCast(constant, generic);
      }
    }
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (isa<AddrSpaceCastInst>(instruction) &&
          instruction.getType() == instruction.getOperand(0)->getType()) {
        instruction.replaceAllUsesWith(instruction.getOperand(0));
        instruction.eraseFromParent();
      }
    }
  }
  module.setDataLayout(kKernelDataLayout);
}

}  // namespace hostwarp::compiler
