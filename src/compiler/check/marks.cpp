// Carries what the front ends know of loads and variables past the optimiser.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/check/passes.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {

using namespace llvm;

void keepMarkedAccesses(KernelIr& kernel) {
  if (kernel.variant.checks != abi::Checks::All) return;
  for (Function& function : *kernel.function.getParent()) {
    for (Instruction* instruction : instructionsOf(function)) {
      if (instruction->hasMetadata(kReadOnlyMark)) {
        cast<LoadInst>(instruction)->setVolatile(true);  // Until instrument().
      } else if (instruction->hasMetadata(kUnsetMark)) {
        instruction->eraseFromParent();
      }
    }
  }
}

void unsetSmallVariables(KernelIr& kernel) {
  constexpr uint64_t kLargestVariable = 32;
  if (kernel.variant.checks != abi::Checks::All) return;
  for (Function& function : *kernel.function.getParent()) {
    for (AllocaInst* variable : instructionsOf<AllocaInst>(function)) {
      const std::optional<TypeSize> bytes = variable->getAllocationSize(function.getDataLayout());
      if (!bytes || *bytes > kLargestVariable) continue;
      const Align step = commonAlignment(std::min(variable->getAlign(), Align(4)), *bytes);
      IRBuilder<> builder(variable->getNextNode());
      Value* unset = UndefValue::get(builder.getIntNTy(8 * step.value()));
      for (uint64_t offset = 0; offset < *bytes; offset += step.value())
        builder.CreateAlignedStore(unset, builder.CreatePtrAdd(variable, builder.getInt64(offset)),
                                   step);
    }
  }
  nameUnsetValues(kernel);
}

void nameUnsetValues(KernelIr& kernel) {
  if (kernel.variant.checks != abi::Checks::All) return;
  for (Function& function : *kernel.function.getParent()) {
    for (Instruction* instruction : instructionsOf(function)) {
      for (Use& operand : instruction->operands()) {
        Type* type = operand->getType();
        if (!isa<UndefValue>(operand) || isa<PoisonValue>(operand) ||
            !(type->isIntegerTy() || type->isFloatingPointTy()))
          continue;
        IRBuilder<> builder(placeOf(operand));
        replaceOperand(operand, callPrimitive(builder, Primitive::Unset, type));
      }
    }
  }
}

}  // namespace hostwarp::compiler
