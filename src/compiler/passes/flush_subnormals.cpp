#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/flushing.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/nans.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;

constexpr unsigned kDeepestExpression = 8;
constexpr int kUnbounded = 1 << 16;

bool isReal(const Value* value) { return value->getType()->isFPOrFPVectorTy(); }
bool flushes(const Value* value) {
  return isa<Instruction>(value) && cast<Instruction>(value)->hasMetadata(kFlushesMark);
}

const fltSemantics& formatOf(const Value* value) {
  return value->getType()->getScalarType()->getFltSemantics();
}

// An n for which the value's magnitude is from 2^-n to 2^n, unless it is 0 or not finite.
int exponentBound(Value* value, unsigned depth = 0) {
  if (const APFloat* constant = nullptr; match(value, m_APFloat(constant)))
    return constant->isFiniteNonZero() ? std::abs(ilogb(*constant)) + 1 : 0;
  const int digits = static_cast<int>(APFloat::semanticsPrecision(formatOf(value)));
  auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || depth == kDeepestExpression) return kUnbounded;
  const auto of = [&](unsigned index) {
    return exponentBound(instruction->getOperand(index), depth + 1);
  };
  if (beforeSignChange(value) || isArithmeticMark(value) || match(value, m_Sqrt(m_Value())))
    return of(0);
  if (match(value, m_Intrinsic<Intrinsic::fma>()))
    return std::max(of(0) + of(1), of(2)) + 2 * digits;
  switch (instruction->getOpcode()) {
    case Instruction::SIToFP:
    case Instruction::UIToFP:
      return static_cast<int>(instruction->getOperand(0)->getType()->getScalarSizeInBits());
    case Instruction::FPExt: {
      const fltSemantics& narrow = formatOf(instruction->getOperand(0));
      return static_cast<int>(APFloat::semanticsPrecision(narrow)) -
             APFloat::semanticsMinExponent(narrow);
    }
    case Instruction::FAdd:
    case Instruction::FSub:
      return std::max(of(0), of(1)) + digits;
    case Instruction::FMul:
    case Instruction::FDiv:
      return of(0) + of(1) + 1;
    case Instruction::Select:
      return std::max(of(1), of(2));
    default:
      return kUnbounded;
  }
}

bool mayBeSubnormal(Value* value) {
  // x86 never flushes halves.
  return isReal(value) && !value->getType()->getScalarType()->isHalfTy() && !flushes(value) &&
         exponentBound(value) > -APFloat::semanticsMinExponent(formatOf(value));
}

// Whether the result is the same for a subnormal operand as for 0, or the instruction only moves
// bits.
bool isBlindToSubnormals(Instruction& instruction) {
  if (const auto* compare = dyn_cast<FCmpInst>(&instruction)) {
    const APFloat* limit = nullptr;
    return is_contained({CmpInst::FCMP_ORD, CmpInst::FCMP_UNO}, compare->getPredicate()) ||
           (match(compare->getOperand(1), m_APFloat(limit)) && !limit->isZero() &&
            !limit->isDenormal());
  }
  if (isa<FPTruncInst>(instruction)) return instruction.getType()->isHalfTy();
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
    using namespace Intrinsic;
    return is_contained({fabs, copysign, canonicalize, fptosi_sat, fptoui_sat},
                        call->getIntrinsicID());
  }
  if (isa<CallInst>(instruction)) return primitiveOf(&instruction) == Primitive::None;
  return !isa<BinaryOperator, FPExtInst>(instruction);
}

bool needsSubnormals(Instruction& instruction) {
  return !isBlindToSubnormals(instruction) &&
         (mayBeSubnormal(&instruction) || any_of(instruction.operand_values(), mayBeSubnormal));
}

// The values that LLVM might constant-fold, which it does without flushing.
SmallPtrSet<const Value*, 32> findFoldable(Function& function) {
  SmallPtrSet<const Value*, 32> foldable;
  const auto isFoldable = [&](const Value* value) {
    return isa<Constant>(value) || foldable.contains(value);
  };
  for (BasicBlock* block : ReversePostOrderTraversal(&function)) {
    for (Instruction& instruction : *block) {
      if (!isa<LoadInst>(instruction) && primitiveOf(&instruction) != Primitive::BlockIndex &&
          all_of(instruction.operand_values(), isFoldable))
        foldable.insert(&instruction);
    }
  }
  return foldable;
}

// Whether LLVM may replace the operation by an operand, as in x * 1.
bool mayVanish(Instruction& operation) {
  const auto isUnit = m_CombineOr(m_FPOne(), m_SpecificFP(-1));
  return match(&operation, m_c_FMul(m_Value(), isUnit)) ||
         match(&operation, m_FDiv(m_Value(), isUnit)) ||
         match(&operation, m_c_FAdd(m_Value(), m_AnyZeroFP())) ||
         match(&operation, m_FSub(m_Value(), m_AnyZeroFP())) ||
         match(&operation, m_FSub(m_AnyZeroFP(), m_Value())) ||
         (isa<CallInst>(operation) &&
          count_if(operation.operand_values(), IsaPred<ConstantFP>) > 1);
}

// Computes twice the result. Tininess is judged after rounding to full precision, which the doubled
// result keeps where the result itself would be subnormal.
Value* doubled(IRBuilder<>& builder, const Instruction& operation) {
  Instruction* copy = operation.clone();
  const auto twice = [&](Use& operand) { operand = builder.CreateFAdd(operand, operand); };
  twice(copy->getOperandUse(0));
  if (isa<CallInst>(operation)) twice(copy->getOperandUse(2));
  return builder.Insert(copy);
}

void flushResult(Instruction& operation) {
  const SmallVector<Use*> uses(make_pointer_range(operation.uses()));
  IRBuilder<> builder(operation.getNextNode());
  // A subnormal sum is always exact.
  const bool isSum = is_contained({Instruction::FAdd, Instruction::FSub}, operation.getOpcode());
  Value* result = isSum ? flushFloat(builder, &operation)
                        : zeroIfBelow(builder, &operation, doubled(builder, operation), 0x1p-125);
  for (Use* use : uses) *use = result;
}

}  // namespace

void chooseFlushing(KernelIr& kernel) {
  SmallSetVector<Function*, 8> functions;
  functions.insert(&kernel.function);
  bool gains = false;
  for (size_t index = 0; index < functions.size(); ++index) {
    for (Instruction& instruction : instructions(*functions[index])) {
      gains |= flushes(&instruction);
      if (flushes(&instruction) || instruction.hasMetadata(kMayFlushMark)) continue;
      if (needsSubnormals(instruction)) return;
      if (const auto* call = dyn_cast<CallInst>(&instruction); call && call->getCalledFunction())
        functions.insert(call->getCalledFunction());
    }
  }
  kernel.cpuFlushes = gains;
}

void flushSubnormals(KernelIr& kernel) {
  SmallVector<Instruction*> operations = instructionsOf(kernel.function);
  erase_if(operations, [](Instruction* step) { return !flushes(step) || step->use_empty(); });
  if (kernel.cpuFlushes) {
    kernel.function.addFnAttr(kDenormalAttribute, "dynamic");
    const auto foldable = findFoldable(kernel.function);
    erase_if(operations,
             [&](Instruction* step) { return !foldable.contains(step) && !mayVanish(*step); });
  }
  for (Instruction* operation : operations) {
    IRBuilder<> builder(operation);
    for (Use& operand : operation->operands()) {
      if (operand->getType()->isFloatTy() && mayBeSubnormal(operand))
        operand = flushFloat(builder, operand);
    }
  }
  for (Instruction* operation : operations) {
    if (operation->getType()->isFloatTy() && !isa<FPExtInst>(operation)) flushResult(*operation);
  }
}

}  // namespace hostwarp::compiler
