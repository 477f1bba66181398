// Operations that C++ leaves open for some operands, and on whose GPU results programs count.
#include <set>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/division.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/nans.h"
#include "compiler/source/precompile/steps.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// A float-to-integer conversion saturates, but to fewer than 32 bits it converts to 32 and
// truncates. NaN gives 0, or the top bit alone if either side has 64 bits.
Value* convert(IRBuilder<>& builder, CastInst& conversion) {
  Value* input = conversion.getOperand(0);
  const unsigned bits = std::max(32U, conversion.getType()->getIntegerBitWidth());
  Value* whole = builder.CreateIntrinsic(
      builder.getIntNTy(bits),
      isa<FPToSIInst>(conversion) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat, input);
  if (bits == 64 || input->getType()->isDoubleTy()) {
    whole = builder.CreateSelect(builder.CreateFCmpUNO(input, input),
                                 builder.getInt(APInt::getSignMask(bits)), whole);
  }
  return builder.CreateTrunc(whole, conversion.getType());
}

// A count of the width or more shifts every bit out, so `(1 << 32) - 1` is a full mask. Only 32
// bits of the count are read.
Value* shift(IRBuilder<>& builder, BinaryOperator& operation) {
  Type* type = operation.getType();
  Value *value = operation.getOperand(0), *count = operation.getOperand(1);
  if (type->isIntegerTy(64)) count = builder.CreateAnd(count, UINT32_MAX);
  Value* largest = ConstantInt::get(type, type->getIntegerBitWidth() - 1);
  if (operation.getOpcode() == Instruction::AShr)
    return builder.CreateAShr(value,
                              builder.CreateBinaryIntrinsic(Intrinsic::umin, count, largest));
  return builder.CreateSelect(builder.CreateICmpULE(count, largest),
                              builder.CreateBinOp(operation.getOpcode(), value, count),
                              Constant::getNullValue(type));
}

// Null if it stays as it is.
Value* defineResult(Instruction& instruction) {
  Type* type = instruction.getType();
  if (!type->isIntegerTy() || type->getIntegerBitWidth() > 64) return nullptr;
  IRBuilder<> builder(&instruction);
  if (isa<FPToSIInst, FPToUIInst>(instruction))
    return convert(builder, cast<CastInst>(instruction));
  auto* binary = dyn_cast<BinaryOperator>(&instruction);
  if (!binary || type->getIntegerBitWidth() < 32) return nullptr;
  const auto* right = dyn_cast<ConstantInt>(binary->getOperand(1));
  if (binary->isShift() && !(right && right->getValue().ult(type->getIntegerBitWidth())))
    return shift(builder, *binary);
  return nullptr;
}

// Division by zero follows nvcc, which derives a remainder from the quotient if it computes both,
// and divides in 32 bits if the operands fit.
void defineDivisionsIn(Function& function) {
  SmallVector<BinaryOperator*> divisions = instructionsOf<BinaryOperator>(function);
  erase_if(divisions, [](const BinaryOperator* division) {
    const auto* divisor = dyn_cast<ConstantInt>(division->getOperand(1));
    return !division->isIntDivRem() || !division->getType()->isIntegerTy() ||
           (divisor && !divisor->isZero());
  });
  std::set<std::tuple<unsigned, Value*, Value*>> all;
  for (BinaryOperator* division : divisions)
    all.emplace(division->getOpcode(), division->getOperand(0), division->getOperand(1));
  SmallPtrSet<BinaryOperator*, 8> fromQuotient;
  for (BinaryOperator* division : divisions) {
    const unsigned opcode = division->getOpcode();
    if ((opcode == Instruction::SRem || opcode == Instruction::URem) &&
        all.contains({opcode == Instruction::SRem ? Instruction::SDiv : Instruction::UDiv,
                      division->getOperand(0), division->getOperand(1)}))
      fromQuotient.insert(division);
  }
  for (BinaryOperator* division : divisions) {
    IRBuilder<> builder(division);
    Value* dividend = division->getOperand(0);
    Value* byZero = Constant::getAllOnesValue(division->getType());
    if (fromQuotient.contains(division)) {
      byZero = dividend;
    } else if (division->getType()->isIntegerTy(64)) {
      Value* lowHalf = builder.getInt64(UINT32_MAX);
      byZero = builder.CreateSelect(builder.CreateICmpULE(dividend, lowHalf), lowHalf, byZero);
    }
    replace(division, divideSafely(builder, division->getOpcode(), dividend,
                                   division->getOperand(1), byZero));
  }
}

}  // namespace

void defineDivisions(Module& module) {
  for (Function& function : module) defineDivisionsIn(function);
}

void defineOpenResults(Module& module) {
  for (Function& function : module) {
    // Flipping the sign bit of an integer must not become arithmetic, which changes a NaN.
    function.addFnAttr(Attribute::NoImplicitFloat);
    for (Instruction* instruction : instructionsOf(function))
      if (Value* result = defineResult(*instruction)) replace(instruction, result);
  }
}

void markSignChanges(Module& module) {
  for (Function& function : module) {
    for (Instruction* instruction : instructionsOf(function)) {
      Type* type = instruction->getType();
      if (!beforeSignChange(instruction) || !(type->isFloatTy() || type->isDoubleTy())) continue;
      IRBuilder<> builder(instruction->getNextNode());
      Value* marked = markAsArithmetic(builder, instruction);
      instruction->replaceUsesWithIf(marked, [&](Use& use) { return use.getUser() != marked; });
    }
  }
}

}  // namespace hostwarp::compiler
