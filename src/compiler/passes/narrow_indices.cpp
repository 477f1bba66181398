#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/ir/instructions.h"
#include "compiler/passes/llvm_passes.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;

constexpr unsigned kHalf = 32;
constexpr unsigned kDeepestSum = 4;

bool isAllInHighHalf(Value* value, const DataLayout& layout) {
  return computeKnownBits(value, layout).countMinTrailingZeros() >= kHalf;
}

Value* highHalfOf(Value* value, IRBuilder<>& builder, unsigned depth = 0) {
  const DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  Value *left = nullptr, *right = nullptr;
  uint64_t number = 0;
  const auto lowHalfOf = [&](Value* whole) {
    return builder.CreateTrunc(whole, builder.getInt32Ty());
  };
  if (match(value, m_Shl(m_Value(left), m_ConstantInt(number))) && number >= kHalf &&
      number < 2 * kHalf)
    return builder.CreateShl(lowHalfOf(left), number - kHalf);
  if (match(value, m_Mul(m_Value(left), m_ConstantInt(number))) && Lo_32(number) == 0)
    return builder.CreateMul(lowHalfOf(left), builder.getInt32(Hi_32(number)));
  if (depth < kDeepestSum && match(value, m_Add(m_Value(left), m_Value(right))) &&
      (isAllInHighHalf(left, layout) || isAllInHighHalf(right, layout))) {
    left = highHalfOf(left, builder, depth + 1);
    return builder.CreateAdd(left, highHalfOf(right, builder, depth + 1));
  }
  return lowHalfOf(builder.CreateLShr(value, kHalf));
}

}  // namespace

void narrowIndices(Kernel& kernel) {
  bool changed = false;
  for (BinaryOperator* shift : instructionsOf<BinaryOperator>(kernel.function)) {
    Value* value = nullptr;
    uint64_t count = 0;
    if (!shift->getType()->isIntegerTy(2 * kHalf) ||
        !match(shift, m_AShr(m_Value(value), m_ConstantInt(count))) || count > kHalf ||
        !isa<BinaryOperator>(value) ||
        (count < kHalf && !isAllInHighHalf(value, shift->getDataLayout())))
      continue;
    IRBuilder<> builder(shift);
    Value* index = builder.CreateSExt(highHalfOf(value, builder), shift->getType());
    replace(shift, count == kHalf ? index : builder.CreateShl(index, kHalf - count));
    changed = true;
  }
  if (changed) removeDeadCode(kernel.function);
}

}  // namespace hostwarp::compiler
