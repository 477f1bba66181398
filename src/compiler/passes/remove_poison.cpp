#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/poison.h"
#include "compiler/ir/unwritten.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {

using namespace llvm;

void removePoison(KernelIr& kernel) {
  for (Instruction* instruction : instructionsOf(kernel.function)) {
    instruction->dropPoisonGeneratingFlags();
    auto* intrinsic = dyn_cast<IntrinsicInst>(instruction);
    if (intrinsic) intrinsic->dropPoisonGeneratingReturnAttributes();
    // The widener itself chooses values for undefined inputs of these, so as to keep the result's
    // shape.
    if (!isa<PHINode, InsertElementInst>(instruction)) {
      for (Use& operand : instruction->operands())
        if (isa<PoisonValue>(operand))
          operand = Constant::getNullValue(operand->getType());
        else if (isa<UndefValue>(operand))
          operand = unwrittenValue(operand->getType());
    }
    if (!mayGivePoison(*instruction)) continue;
    IRBuilder<> builder(instruction->getNextNode());
    if (intrinsic) {
      intrinsic->setArgOperand(1, builder.getFalse());
      continue;
    }
    Value* frozen = builder.CreateFreeze(instruction);
    instruction->replaceUsesWithIf(frozen, [&](Use& use) { return use.getUser() != frozen; });
  }
}

}  // namespace hostwarp::compiler
