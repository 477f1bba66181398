#include <cmath>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// x86's minimum is `a < b ? a : b`. It is all that is needed against most constants.
Value* lowerMinMax(IRBuilder<>& builder, Value* a, Value* b, bool isMin) {
  if (isa<Constant>(a)) std::swap(a, b);
  Value* aWins = builder.CreateFCmp(isMin ? CmpInst::FCMP_OLT : CmpInst::FCMP_OGT, a, b);
  Value* result = builder.CreateSelect(aWins, a, b);
  if (auto* constant = dyn_cast<ConstantFP>(b)) {
    if (constant->isNaN()) return a;
    if (!constant->isZero() || constant->isNegative() == isMin) return result;
  }
  // Between equals, -0 is the smaller.
  Type* type = a->getType();
  Type* bits = builder.getIntNTy(type->getScalarSizeInBits());
  Value* merged =
      builder.CreateBinOp(isMin ? Instruction::Or : Instruction::And,
                          builder.CreateBitCast(a, bits), builder.CreateBitCast(b, bits));
  result = builder.CreateSelect(builder.CreateFCmpOEQ(a, b), builder.CreateBitCast(merged, type),
                                result);
  return builder.CreateSelect(builder.CreateFCmpUNO(b, b), a, result);
}

// LLVM converts a vector with saturation one lane at a time.
Value* lowerSaturatingConversion(IRBuilder<>& builder, Value* value, Type* type, bool isSigned) {
  if (value->getType()->isHalfTy()) value = builder.CreateFPExt(value, builder.getFloatTy());
  const unsigned bits = type->getIntegerBitWidth();
  const double tooLarge = std::ldexp(1.0, static_cast<int>(bits) - isSigned);
  const auto real = [&](double number) { return ConstantFP::get(value->getType(), number); };
  Value* result = isSigned ? builder.CreateFPToSI(value, type) : builder.CreateFPToUI(value, type);
  result = builder.CreateSelect(
      builder.CreateFCmpOLT(value, real(tooLarge)), result,
      builder.getInt(isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)));
  Value* zero = Constant::getNullValue(type);
  if (!isSigned) return builder.CreateSelect(builder.CreateFCmpOGT(value, real(0)), result, zero);
  result = builder.CreateSelect(builder.CreateFCmpOGT(value, real(-tooLarge)), result,
                                builder.getInt(APInt::getSignedMinValue(bits)));
  return builder.CreateSelect(builder.CreateFCmpORD(value, value), result, zero);
}

Value* lowerIntrinsic(IntrinsicInst& call) {
  IRBuilder<> builder(&call);
  const auto operand = [&](unsigned index) { return call.getArgOperand(index); };
  switch (call.getIntrinsicID()) {
    case Intrinsic::minnum:
    case Intrinsic::minimumnum:
      return lowerMinMax(builder, operand(0), operand(1), true);
    case Intrinsic::maxnum:
    case Intrinsic::maximumnum:
      return lowerMinMax(builder, operand(0), operand(1), false);
    case Intrinsic::fptosi_sat:
      return lowerSaturatingConversion(builder, operand(0), call.getType(), true);
    case Intrinsic::fptoui_sat:
      return lowerSaturatingConversion(builder, operand(0), call.getType(), false);
    case Intrinsic::expect:
      return operand(0);
    default:
      return nullptr;
  }
}

}  // namespace

void lowerArithmetic(KernelIr& kernel) {
  for (Instruction* instruction : instructionsOf(kernel.function)) {
    if (auto* call = dyn_cast<IntrinsicInst>(instruction)) {
      if (Value* lowered = lowerIntrinsic(*call)) replace(call, lowered);
    } else if (primitiveOf(instruction) == Primitive::Lane) {
      // Expanded this late so that the optimiser cannot mix the rest of the thread index into a
      // shuffle's lane pattern.
      IRBuilder<> builder(instruction);
      replace(instruction,
              builder.CreateAnd(callPrimitive(builder, Primitive::Thread, builder.getInt32Ty()),
                                abi::kWarpSize - 1));
    } else if (auto* bitwise = dyn_cast<PossiblyDisjointInst>(instruction);
               bitwise && bitwise->isDisjoint()) {
      replace(bitwise,
              IRBuilder<>(bitwise).CreateAdd(bitwise->getOperand(0), bitwise->getOperand(1)));
    }
  }
}

}  // namespace hostwarp::compiler
