#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/instructions.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

struct Product {
  Instruction* multiply = nullptr;
  bool isNegated = false;
};

// The GPU's compilers fuse within a basic block, and through a negation.
Product productIn(Value* operand, const BasicBlock* block) {
  auto* instruction = dyn_cast<Instruction>(operand);
  if (!instruction) return {};
  if (instruction->getOpcode() == Instruction::FNeg) {
    const Product inner = productIn(instruction->getOperand(0), block);
    return {inner.multiply, !inner.isNegated};
  }
  const bool fuses = instruction->getOpcode() == Instruction::FMul &&
                     instruction->hasAllowContract() && instruction->getParent() == block;
  return {fuses ? instruction : nullptr};
}

void fuse(Instruction& sum) {
  const Product left = productIn(sum.getOperand(0), sum.getParent());
  const Product right = productIn(sum.getOperand(1), sum.getParent());
  if (!left.multiply && !right.multiply) return;
  // Of two products, the one with fewer other uses is more likely to vanish.
  const bool takesRight = !left.multiply || (right.multiply && right.multiply->getNumUses() <
                                                                   left.multiply->getNumUses());
  const bool subtracts = sum.getOpcode() == Instruction::FSub;
  const Product& product = takesRight ? right : left;

  IRBuilder<> builder(&sum);
  const auto negateIf = [&](bool negate, Value* value) {
    return negate ? builder.CreateFNeg(value) : value;
  };
  Value* factor =
      negateIf(product.isNegated != (subtracts && takesRight), product.multiply->getOperand(0));
  Value* addend = negateIf(subtracts && !takesRight, sum.getOperand(takesRight ? 0 : 1));
  replace(&sum, builder.CreateFMA(factor, product.multiply->getOperand(1), addend));
}

}  // namespace

void contract(Kernel& kernel) {
  for (Instruction* instruction : instructionsOf(kernel.function)) {
    const unsigned opcode = instruction->getOpcode();
    if (opcode == Instruction::FAdd || opcode == Instruction::FSub) {
      if (instruction->hasAllowContract()) fuse(*instruction);
    } else if (auto* call = dyn_cast<IntrinsicInst>(instruction);
               call && call->getIntrinsicID() == Intrinsic::fmuladd) {
      replace(call, IRBuilder<>(call).CreateFMA(call->getArgOperand(0), call->getArgOperand(1),
                                                call->getArgOperand(2)));
    }
  }
  // Nothing may fuse later, when it would depend on the width or the CPU.
  for (Instruction& instruction : instructions(kernel.function)) {
    if (isa<FPMathOperator>(instruction)) instruction.copyFastMathFlags(FastMathFlags());
  }
}

}  // namespace hostwarp::compiler
