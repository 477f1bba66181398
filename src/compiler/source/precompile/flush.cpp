#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include "compiler/ir/flushing.h"
#include "compiler/source/precompile/steps.h"

namespace hostwarp::compiler {

using namespace llvm;

void markFlushing(Module& module) {
  const auto isFloat = [](const Value* value) { return value->getType()->isFloatTy(); };
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(instruction) &&
          (isFloat(&instruction) || isFloat(instruction.getOperand(0))) &&
          !instruction.hasApproxFunc())
        setMark(instruction, kFlushesMark);
    }
  }
}

}  // namespace hostwarp::compiler
