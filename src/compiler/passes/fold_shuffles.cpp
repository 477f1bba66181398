#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {

using namespace llvm;

void foldShuffles(KernelIr& kernel) {
  if (callsTo(kernel.function, Primitive::Shuffle).empty()) return;
  SmallPtrSet<const Value*, 32> common;
  const auto isCommon = [&](const Value* value) {
    return isa<Constant>(value) || common.contains(value);
  };
  for (BasicBlock* block : ReversePostOrderTraversal(&kernel.function)) {
    for (Instruction& instruction : *block) {
      const Primitive primitive = primitiveOf(&instruction);
      if (primitive == Primitive::Shuffle && isCommon(instruction.getOperand(1)))
        instruction.replaceAllUsesWith(instruction.getOperand(1));

      const auto* load = dyn_cast<LoadInst>(&instruction);
      const bool isFixed =
          load
              ? primitiveOf(getUnderlyingObject(load->getPointerOperand())) == Primitive::Parameters
          : primitive != Primitive::None
              ? isPure(primitive) &&
                    !is_contained({Primitive::Thread, Primitive::Lane, Primitive::ThreadIndex},
                                  primitive)
              : !isa<PHINode, AllocaInst>(instruction) && !instruction.mayReadOrWriteMemory();
      if (isFixed && all_of(instruction.operand_values(), isCommon)) common.insert(&instruction);
    }
  }
}

}  // namespace hostwarp::compiler
