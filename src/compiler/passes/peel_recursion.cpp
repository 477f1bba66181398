#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/llvm_passes.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {

using namespace llvm;

void peelRecursion(KernelIr& kernel) {
  constexpr unsigned kMostCopiedInstructions = 600;
  unsigned copied = 0;
  for (CallInst* call : instructionsOf<CallInst>(kernel.function)) {
    Function* callee = call->getCalledFunction();
    if (!callee || callee->isDeclaration() || callee == &kernel.function ||
        copied + callee->getInstructionCount() > kMostCopiedInstructions ||
        !instructionsOf<AllocaInst>(*callee).empty())
      continue;
    copied += callee->getInstructionCount();
    InlineFunctionInfo info;
    InlineFunction(*call, info, false, nullptr, /*InsertLifetime=*/false);
  }
  if (copied) promoteRegisters(kernel.function);
}

}  // namespace hostwarp::compiler
