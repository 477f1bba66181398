#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/llvm_passes.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {

using namespace llvm;

void gatherComponents(KernelIr& kernel) {
  for (Instruction* instruction : instructionsOf(kernel.function)) {
    const Access access(*instruction);
    if (!access) continue;
    IRBuilder<> builder(instruction);
    if (auto* cast = dyn_cast<IntToPtrInst>(access.pointer())) {
      instruction->setOperand(access.pointerIndex, builder.Insert(cast->clone()));
    }
    if (!access.value() || !access.type->isVectorTy()) continue;
    Value* whole = *access.value();
    Value* rebuilt = PoisonValue::get(access.type);
    for (unsigned index = 0; index < access.components(); ++index) {
      Value* component = findScalarElement(whole, index);
      if (!component) component = builder.CreateExtractElement(whole, index);
      rebuilt = builder.CreateInsertElement(rebuilt, component, index);
    }
    access.value()->set(rebuilt);
  }
  for (Instruction* instruction : instructionsOf(kernel.function)) {
    if (!isa<ExtractElementInst, ExtractValueInst>(instruction)) continue;
    auto* whole = dyn_cast<Instruction>(instruction->getOperand(0));
    if (whole && isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst, CallInst>(whole)) {
      instruction->moveAfter(whole);
    }
  }
  removeDeadCode(kernel.function);
}

}  // namespace hostwarp::compiler
