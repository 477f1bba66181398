#include "compiler/ir/poison.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;

bool isBelow(const Value* value, unsigned limit) {
  const auto isSmall = [&](const APInt& number) { return number.ult(limit); };
  const auto small = m_CheckedInt(isSmall);
  Value* narrower = nullptr;
  if (match(value, m_CombineOr(m_ZExt(m_Value(narrower)), m_Trunc(m_Value(narrower)))))
    return isBelow(narrower, limit);
  return match(value, small) || match(value, m_And(m_Value(), small)) ||
         match(value, m_Intrinsic<Intrinsic::umin>(m_Value(), small));
}

}  // namespace

bool mayGivePoison(const Instruction& instruction) {
  if (instruction.isShift())
    return !isBelow(instruction.getOperand(1), instruction.getType()->getScalarSizeInBits());
  if (const auto* extract = dyn_cast<ExtractElementInst>(&instruction)) {
    return !isBelow(extract->getIndexOperand(),
                    cast<FixedVectorType>(extract->getVectorOperandType())->getNumElements());
  }
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
    return is_contained({Intrinsic::abs, Intrinsic::ctlz, Intrinsic::cttz},
                        call->getIntrinsicID()) &&
           !match(call->getArgOperand(1), m_Zero());
  }
  return isa<FPToSIInst, FPToUIInst>(instruction);
}

}  // namespace hostwarp::compiler
