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

bool isFusableSum(const Value* value) {
  const auto* sum = dyn_cast<Instruction>(value);
  return sum && (sum->getOpcode() == Instruction::FAdd || sum->getOpcode() == Instruction::FSub) &&
         sum->hasAllowContract();
}

bool onlyFeedsSums(const Value& value) {
  return all_of(value.users(), [](const User* user) {
    return isa<UnaryOperator>(user) ? onlyFeedsSums(*user) : isFusableSum(user);
  });
}

using Multiplies = SmallPtrSet<Value*, 16>;

Product productIn(Value* operand, const Multiplies& fusable) {
  auto* instruction = dyn_cast<Instruction>(operand);
  if (!instruction) return {};
  if (instruction->getOpcode() == Instruction::FNeg) {
    const Product inner = productIn(instruction->getOperand(0), fusable);
    return {inner.multiply, !inner.isNegated};
  }
  return {fusable.contains(instruction) ? instruction : nullptr};
}

void fuse(Instruction& sum, const Multiplies& fusable) {
  const Product left = productIn(sum.getOperand(0), fusable);
  const Product right = productIn(sum.getOperand(1), fusable);
  if (!left.multiply && !right.multiply) return;
  const bool takesRight = !left.multiply;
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

// The GPU's assembler fuses a product into all its uses, or into none.
void contract(Kernel& kernel) {
  Multiplies fusable;
  for (Instruction& instruction : instructions(kernel.function)) {
    if (instruction.getOpcode() == Instruction::FMul && instruction.hasAllowContract() &&
        onlyFeedsSums(instruction)) {
      fusable.insert(&instruction);
    }
  }
  for (Instruction* instruction : instructionsOf(kernel.function)) {
    if (isFusableSum(instruction)) {
      fuse(*instruction, fusable);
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
