// Widens the instructions that only compute.
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/poison.h"
#include "compiler/widen/gang.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using Opcode = Instruction::BinaryOps;

bool isSigned(Opcode opcode) { return opcode == Instruction::SDiv || opcode == Instruction::SRem; }
bool isRemainder(Opcode opcode) {
  return opcode == Instruction::URem || opcode == Instruction::SRem;
}

// A CPU may trap on a divisor of 0, and on the least integer over -1.
Value* divideScalars(LaneBuilder& builder, Opcode opcode, Value* dividend, Value* divisor) {
  Value* one = ConstantInt::get(divisor->getType(), 1);
  Value* traps = builder.CreateIsNull(divisor);
  if (isSigned(opcode)) {
    Value* negates = builder.CreateIsNull(builder.CreateNot(divisor));
    dividend = builder.CreateSelect(negates, builder.CreateNeg(dividend), dividend);
    traps = builder.CreateOr(traps, negates);
  }
  return builder.CreateBinOp(opcode, dividend, builder.CreateSelect(traps, one, divisor));
}

// A float with more digits than the integers have gives their exact quotient. So does a product
// with a reciprocal that is a little too large, which is quicker if the divisor is a scalar.
Value* divideInFloat(LaneBuilder& builder, Opcode opcode, Value* dividend, Value* divisor) {
  Type* type = dividend->getType();
  const bool isShort = type->getScalarSizeInBits() <= 16;
  Type* real = isShort ? builder.getFloatTy() : builder.getDoubleTy();
  const auto toReal = isSigned(opcode) ? Instruction::SIToFP : Instruction::UIToFP;
  const auto toInteger = isSigned(opcode) ? Instruction::FPToSI : Instruction::FPToUI;
  Value* quotient = builder.CreateCast(toReal, dividend, builder.vectorType(real));
  if (Value* common = getSplatValue(divisor)) {
    Value* reciprocal = builder.CreateFDiv(ConstantFP::get(real, 1 + (isShort ? 0x1p-20 : 0x1p-40)),
                                           builder.CreateCast(toReal, common, real));
    quotient = builder.CreateFMul(quotient, builder.splat(reciprocal));
  } else {
    quotient =
        builder.CreateFDiv(quotient, builder.CreateCast(toReal, divisor, quotient->getType()));
  }
  quotient = builder.freeze(builder.CreateCast(toInteger, quotient, type));
  return isRemainder(opcode) ? builder.CreateSub(dividend, builder.CreateMul(quotient, divisor))
                             : quotient;
}

Value* divideVectors(Gang& gang, Opcode opcode, Value* dividend, Value* divisor) {
  LaneBuilder& builder = gang.builder;
  Type* type = dividend->getType();
  if (type->getScalarSizeInBits() <= 32) return divideInFloat(builder, opcode, dividend, divisor);

  Value* isLarge =
      builder.CreateIsNotNull(builder.CreateLShr(builder.CreateOr(dividend, divisor), 31));
  const auto narrow = [&] {
    Type* i32 = builder.vectorType(builder.getInt32Ty());
    Value* common = getSplatValue(divisor);
    Value* small = common ? builder.splat(builder.CreateTrunc(common, builder.getInt32Ty()))
                          : builder.CreateTrunc(divisor, i32);
    return Values{builder.CreateZExt(
        divideInFloat(builder, isRemainder(opcode) ? Instruction::SRem : Instruction::SDiv,
                      builder.CreateTrunc(dividend, i32), small),
        type)};
  };
  const auto laneByLane = [&] {
    return builder.forEachLane(gang.mask, {dividend, divisor}, type->getScalarType(),
                               [&](Value*, ArrayRef<Value*> lane) {
                                 return Values{divideScalars(builder, opcode, lane[0], lane[1])};
                               });
  };
  Value* allAreSmall = builder.CreateNot(builder.any(builder.both(gang.mask, isLarge)));
  return builder.choose(allAreSmall, narrow, laneByLane).front();
}

// A flat index is often split into a row and a column. If the divisor is at least the span of a row
// of lanes, the quotient changes at most once within that row.
Value* divideLinear(Gang& gang, const BinaryOperator& division, function_ref<Value*()> inGeneral) {
  LaneBuilder& builder = gang.builder;
  const int64_t stride = gang.shapeOf(division.getOperand(0)).stride;
  Value* span = ConstantInt::get(division.getType(), stride * builder.geometry.row);
  Value* divisor = gang.baseOf(division.getOperand(1));
  const Values firsts = gang.partsAs(division.getOperand(0), gang.shapeOf(division.getOperand(0)));
  Value* isEasy = builder.CreateICmpSGE(divisor, span);
  for (Value* first : firsts) {
    isEasy = builder.CreateAnd(
        isEasy, builder.CreateIsNotNeg(builder.CreateOr(first, builder.CreateAdd(first, span))));
  }
  const auto easy = [&] {
    Values quotients;
    Values remainders;
    for (Value* first : firsts) {
      quotients.push_back(builder.CreateUDiv(first, divisor));
      remainders.push_back(builder.CreateURem(first, divisor));
    }
    Value* remainder = gang.expand(remainders, stride);
    Value* passed = builder.CreateICmpUGE(remainder, builder.splat(divisor));
    if (isRemainder(division.getOpcode())) {
      return Values{builder.CreateSelect(
          passed, builder.CreateSub(remainder, builder.splat(divisor)), remainder)};
    }
    return Values{builder.CreateAdd(gang.expand(quotients, 0),
                                    builder.CreateZExt(passed, remainder->getType()))};
  };
  return builder.choose(isEasy, easy, [&] { return Values{inGeneral()}; }).front();
}

// A quotient from divideLinear is often divided again. It is mostly the same in all lanes, and then
// one scalar division serves.
Value* divideAlike(Gang& gang, const BinaryOperator& division, function_ref<Value*()> inGeneral) {
  LaneBuilder& builder = gang.builder;
  Value* dividend = gang.vectorOf(division.getOperand(0));
  Value* first = builder.CreateExtractElement(dividend, builder.firstLane(gang.mask));
  Value* others = builder.both(gang.mask, builder.CreateICmpNE(dividend, builder.splat(first)));
  const auto once = [&] {
    return Values{builder.splat(
        divideScalars(builder, division.getOpcode(), first, gang.baseOf(division.getOperand(1))))};
  };
  return builder
      .choose(builder.CreateNot(builder.any(others)), once, [&] { return Values{inGeneral()}; })
      .front();
}

Value* divide(Gang& gang, const BinaryOperator& division, ArrayRef<Value*> operands,
              bool isVector) {
  const Opcode opcode = division.getOpcode();
  if (!isVector) return divideScalars(gang.builder, opcode, operands[0], operands[1]);
  const auto inGeneral = [&] { return divideVectors(gang, opcode, operands[0], operands[1]); };
  const Shape dividend = gang.shapeOf(division.getOperand(0));
  if (!gang.shapeOf(division.getOperand(1)).isUniform()) return inGeneral();
  if (dividend.kind == Shape::Likely && dividend.stride == 0)
    return divideAlike(gang, division, inGeneral);
  const bool isFlatIndex = dividend.isLinear() && dividend.stride > 0 &&
                           isInt<8>(dividend.stride) &&
                           division.getType()->getIntegerBitWidth() >= 32;
  return isFlatIndex ? divideLinear(gang, division, inGeneral) : inGeneral();
}

// Cuts 64 bits to 32. Code for doubles often wants the upper half, which needs no shift.
Value* halfOf(LaneBuilder& builder, Value* wide) {
  using namespace PatternMatch;
  Value* whole = nullptr;
  const APInt* shift = nullptr;
  const uint64_t count =
      match(wide, m_LShr(m_Value(whole), m_APInt(shift))) ? shift->getZExtValue() : 0;
  const bool isUpper = count >= 32 && count < 64;
  const unsigned width = builder.geometry.width;
  Value* halves = builder.CreateBitCast(isUpper ? whole : wide,
                                        FixedVectorType::get(builder.getInt32Ty(), 2 * width));
  Value* half = builder.CreateShuffleVector(halves, createStrideMask(isUpper, 2, width));
  return isUpper && count > 32 ? builder.CreateLShr(half, count - 32) : half;
}

bool isSafeDivisor(const Value* divisor) {
  const auto* constant = dyn_cast<ConstantInt>(divisor);
  return constant && !constant->isZero() && !constant->isMinusOne();
}

// The same operation on other operands, which are all scalars or all vectors.
Value* apply(Gang& gang, Instruction& instruction, ArrayRef<Value*> operands, bool isVector) {
  LaneBuilder& builder = gang.builder;
  const auto typeFor = [&](Type* type) {
    return isVector ? builder.vectorType(type) : builder.scalarType(type);
  };
  if (const auto* binary = dyn_cast<BinaryOperator>(&instruction)) {
    if (!binary->isIntDivRem() || isSafeDivisor(binary->getOperand(1))) {
      return builder.CreateBinOp(binary->getOpcode(), operands[0], operands[1]);
    }
    return divide(gang, *binary, operands, isVector);
  }
  if (isa<PtrToIntInst, IntToPtrInst>(instruction)) {
    return builder.CreateZExtOrTrunc(operands[0], typeFor(instruction.getType()));
  }
  if (isVector && isa<TruncInst>(instruction) && instruction.getType()->isIntegerTy(32) &&
      operands[0]->getType()->getScalarSizeInBits() == 64)
    return halfOf(builder, operands[0]);
  if (const auto* conversion = dyn_cast<CastInst>(&instruction)) {
    return builder.CreateCast(conversion->getOpcode(), operands[0], typeFor(instruction.getType()));
  }
  if (const auto* compare = dyn_cast<CmpInst>(&instruction)) {
    return builder.CreateCmp(compare->getPredicate(), operands[0], operands[1]);
  }
  if (isa<SelectInst>(instruction))
    return builder.CreateSelect(operands[0], operands[1], operands[2]);
  if (isa<FreezeInst>(instruction)) return builder.freeze(operands[0]);
  if (isa<UnaryOperator>(instruction)) return builder.CreateFNeg(operands[0]);

  Type* type = instruction.getType();
  type = type->isStructTy() ? StructType::get(typeFor(type->getStructElementType(0)),
                                              typeFor(type->getStructElementType(1)))
                            : typeFor(type);
  CallInst* call =
      builder.CreateIntrinsic(type, cast<IntrinsicInst>(instruction).getIntrinsicID(), operands);
  // Lane numbers must stay constants, for a shuffle to become a fixed permutation.
  Constant* folded = ConstantFoldInstruction(call, call->getDataLayout());
  if (!folded) return call;
  call->eraseFromParent();
  return folded;
}

bool staysScalar(const Gang& gang, const Instruction& instruction, unsigned index) {
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
    return isVectorIntrinsicWithScalarOpAtArg(call->getIntrinsicID(), index, nullptr);
  }
  return isa<SelectInst>(instruction) && index == 0 &&
         gang.shapeOf(instruction.getOperand(0)).isUniform();
}

}  // namespace

void widenArithmetic(Gang& gang, Instruction& instruction) {
  if (isa<InsertElementInst>(instruction)) return;  // The store or update reads the elements.
  if (const auto* extract = dyn_cast<ExtractValueInst>(&instruction)) {
    return gang.define(instruction,
                       gang.componentOf(instruction.getOperand(0), extract->getIndices().front()));
  }
  if (isa<ExtractElementInst>(instruction)) {
    const uint64_t index = cast<ConstantInt>(instruction.getOperand(1))->getZExtValue();
    return gang.define(instruction, gang.componentOf(instruction.getOperand(0), index));
  }

  const Shape shape = gang.shapeOf(&instruction);
  Type* type = instruction.getType();
  if (shape.kind == Shape::Linear && shape.zeros == Shape::kAllBits) {
    return gang.define(instruction, {Constant::getNullValue(gang.builder.scalarType(type))});
  }
  // A linear value's base is its first lane, which the operands' bases give.
  const auto* call = dyn_cast<CallInst>(&instruction);
  SmallVector<Values> components(type->isStructTy() ? 2 : 1);
  for (unsigned row = 0; row < gang.partCount(shape); ++row) {
    Values operands;
    for (unsigned index = 0; index < (call ? call->arg_size() : instruction.getNumOperands());
         ++index) {
      Value* operand = instruction.getOperand(index);
      const bool isScalar = shape.isLinear() || staysScalar(gang, instruction, index);
      operands.push_back(isScalar ? gang.baseOf(operand, row) : gang.vectorOf(operand));
    }
    Value* result = apply(gang, instruction, operands, !shape.isLinear());
    // A shift count that was provably in range may no longer look so, as after a barrier or where a
    // test made its mask redundant. With constant operands the result has been folded.
    const auto* made = dyn_cast<Instruction>(result);
    if (mayGivePoison(made ? *made : instruction)) result = gang.builder.freeze(result);
    for (auto [index, parts] : enumerate(components)) {
      parts.push_back(type->isStructTy() ? gang.builder.CreateExtractValue(result, index) : result);
    }
  }
  gang.defineComponents(instruction, std::move(components));
}

}  // namespace hostwarp::compiler
