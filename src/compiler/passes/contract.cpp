#include <map>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/fusion_order.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/nans.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

bool isFusableSum(const Value* value) {
  const auto* sum = dyn_cast<Instruction>(value);
  return sum && (sum->getOpcode() == Instruction::FAdd || sum->getOpcode() == Instruction::FSub) &&
         sum->hasAllowContract();
}

bool atMostNegates(const Value* value) {
  return isa<UnaryOperator>(value) || isArithmeticMark(value);
}

bool onlyFeedsSums(const Value& value) {
  return all_of(value.users(), [](const User* user) {
    return atMostNegates(user) ? onlyFeedsSums(*user) : isFusableSum(user);
  });
}

struct SignedTerm {
  Value* value;
  bool isNegated = false;
};

SignedTerm termOf(const Instruction& sum, unsigned index) {
  SignedTerm term{sum.getOperand(index), index == 1 && sum.getOpcode() == Instruction::FSub};
  while (atMostNegates(term.value)) {
    term.isNegated ^= isa<UnaryOperator>(term.value);
    term.value = cast<Instruction>(term.value)->getOperand(0);
  }
  return term;
}

void fuse(Instruction& sum, unsigned productIndex) {
  IRBuilder<> builder(&sum);
  const auto withSignOf = [&](const SignedTerm& term, Value* value) {
    return term.isNegated ? builder.CreateFNeg(value) : value;
  };
  const SignedTerm product = termOf(sum, productIndex), addend = termOf(sum, 1 - productIndex);
  const auto* multiply = cast<Instruction>(product.value);
  Value* factor = withSignOf(product, multiply->getOperand(0));
  Value* fused =
      builder.CreateFMA(factor, multiply->getOperand(1), withSignOf(addend, addend.value));
  if (auto* call = dyn_cast<CallInst>(fused)) call->copyMetadata(sum);
  replace(&sum, fused);
}

}  // namespace

void contract(KernelIr& kernel) {
  SmallVector<Instruction*> additions = instructionsOf(kernel.function);
  erase_if(additions, std::not_fn(isFusableSum));
  std::map<const Value*, FusableProduct> products;
  std::vector<FusableSum> sums(additions.size());
  for (auto [addition, sum] : zip(additions, sums)) {
    for (const unsigned index : {0, 1}) {
      const auto* multiply = dyn_cast<Instruction>(termOf(*addition, index).value);
      if (!multiply || multiply->getOpcode() != Instruction::FMul) continue;
      FusableProduct& product = products[multiply];
      if (product.uses++ == 0)
        product.isFusable = multiply->hasAllowContract() && onlyFeedsSums(*multiply);
      sum.operands[index] = &product;
    }
  }
  chooseFusions(sums);
  for (const auto [addition, sum] : zip(additions, sums))
    if (sum.fusedOperand) fuse(*addition, *sum.fusedOperand);

  for (IntrinsicInst* call : instructionsOf<IntrinsicInst>(kernel.function)) {
    if (call->getIntrinsicID() != Intrinsic::fmuladd) continue;
    replace(call, IRBuilder<>(call).CreateFMA(call->getArgOperand(0), call->getArgOperand(1),
                                              call->getArgOperand(2)));
  }
  // Nothing may fuse later, when it would depend on the width or the CPU.
  for (Instruction& instruction : instructions(kernel.function)) {
    if (isa<FPMathOperator>(instruction)) instruction.copyFastMathFlags(FastMathFlags());
  }
}

}  // namespace hostwarp::compiler
