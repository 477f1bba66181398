#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/nans.h"
#include "compiler/source/precompile/steps.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

bool flushes(const Value* value) {
  return isa<BinaryOperator, FCmpInst, FPExtInst, FPTruncInst>(value) &&
         isa<FPMathOperator>(value) && !cast<Instruction>(value)->hasApproxFunc();
}

// Such a product is never rounded by itself.
bool willBeFused(const Instruction& product) {
  return product.getOpcode() == Instruction::FMul && product.hasAllowContract() &&
         all_of(product.users(), [](const User* user) {
           const unsigned opcode = cast<Instruction>(user)->getOpcode();
           return opcode == Instruction::FAdd || opcode == Instruction::FSub;
         });
}

}  // namespace

void flushSubnormals(Module& module) {
  for (Function& function : module) {
    // The optimiser would take the tests below for no-ops.
    function.removeFnAttr("denormal-fp-math-f32");
    SmallVector<Instruction*> operations;
    for (Instruction& instruction : instructions(function))
      if (flushes(&instruction)) operations.push_back(&instruction);

    for (Instruction* operation : operations) {
      IRBuilder<> builder(operation);
      for (Use& operand : operation->operands())
        if (operand->getType()->isFloatTy() && !flushes(operand))
          operand = flushFloat(builder, operand);
    }
    for (Instruction* operation : operations) {
      if (!operation->getType()->isFloatTy() || willBeFused(*operation)) continue;
      const SmallVector<Use*> uses(make_pointer_range(operation->uses()));
      IRBuilder<> builder(operation->getNextNode());
      Value* result = flushFloat(builder, operation);
      for (Use* use : uses) *use = result;
    }
  }
}

}  // namespace hostwarp::compiler
