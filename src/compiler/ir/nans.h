// The bits of floats that the GPU and the CPU treat differently.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace hostwarp::compiler {

// The one NaN that the GPU's single-precision arithmetic gives.
inline llvm::Constant* canonicalNaN(llvm::Type* type) {
  return llvm::ConstantFP::getNaN(type, /*Negative=*/false, /*Payload=*/0x3fffff);
}

inline llvm::Value* withCanonicalNaN(llvm::IRBuilderBase& builder, llvm::Value* value) {
  return builder.CreateSelect(builder.CreateFCmpUNO(value, value), canonicalNaN(value->getType()),
                              value);
}

// Says that a value is the result of arithmetic, though its bits were put together some other way.
inline llvm::Value* markAsArithmetic(llvm::IRBuilderBase& builder, llvm::Value* value) {
  return builder.CreateUnaryIntrinsic(llvm::Intrinsic::canonicalize, value);
}

inline bool isArithmeticMark(const llvm::Value* value) {
  using namespace llvm::PatternMatch;
  return match(value, m_FCanonicalize(m_Value()));
}

// Metadata on a user of a float's bits that takes all NaNs alike, so that none needs correcting. It
// is not on the bitcast, which the optimiser may share with other users.
constexpr const char* kAnyNaNMark = "hw.any_nan";

inline void acceptAnyNaN(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (llvm::any_of(instruction.operand_values(), llvm::IsaPred<llvm::BitCastInst>))
      instruction.setMetadata(kAnyNaNMark, llvm::MDNode::get(function.getContext(), {}));
  }
}

// The operand of a negation or an absolute value, or else null.
inline llvm::Value* beforeSignChange(llvm::Value* value) {
  using namespace llvm::PatternMatch;
  return llvm::isa<llvm::UnaryOperator>(value) || match(value, m_FAbs(m_Value()))
             ? llvm::cast<llvm::Instruction>(value)->getOperand(0)
             : nullptr;
}

// `result`, or a zero of its sign if |probe| is below the limit.
inline llvm::Value* zeroIfBelow(llvm::IRBuilderBase& builder, llvm::Value* result,
                                llvm::Value* probe, double limit) {
  llvm::Value* isTiny =
      builder.CreateFCmpOLT(builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, probe),
                            llvm::ConstantFP::get(probe->getType(), limit));
  return builder.CreateSelect(
      isTiny, builder.CreateCopySign(llvm::ConstantFP::getZero(result->getType()), result), result);
}

// A subnormal float becomes a zero of its sign.
inline llvm::Value* flushFloat(llvm::IRBuilderBase& builder, llvm::Value* value) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantFP>(value);
  if (constant && !constant->getValueAPF().isDenormal()) return value;
  return zeroIfBelow(builder, value, value, 0x1p-126);
}

// The operand of flushFloat, or else null.
inline llvm::Value* beforeFlush(llvm::Value* flushed) {
  using namespace llvm::PatternMatch;
  llvm::Value* value = nullptr;
  const auto isTiny =
      m_SpecificFCmp(llvm::CmpInst::FCMP_OLT, m_FAbs(m_Value(value)), m_SpecificFP(0x1p-126));
  return match(flushed,
               m_Select(isTiny, m_CopySign(m_PosZeroFP(), m_Deferred(value)), m_Deferred(value)))
             ? value
             : nullptr;
}

}  // namespace hostwarp::compiler
