#include "compiler/analysis/per_thread.h"

#include <map>

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {

using namespace llvm;

ValueSet findPerThreadValues(Function& function) {
  SmallVector<const Value*> work;
  for (Instruction& instruction : instructions(function)) {
    if (primitiveOf(&instruction) == Primitive::Thread || instruction.isAtomic()) {
      work.push_back(&instruction);
    }
  }
  ValueSet values;
  while (!work.empty()) {
    const Value* value = work.pop_back_val();
    if (values.insert(value).second) append_range(work, value->users());
  }
  return values;
}

SmallVector<abi::Stride> findStrides(Function& function) {
  const ValueSet perThread = findPerThreadValues(function);
  using Step = PointerIntPair<const Value*, 1, bool>;  // With whether it is part of a factor.
  SmallVector<Step> work;
  for (Instruction& instruction : instructions(function)) {
    if (const Access access(instruction); access) work.emplace_back(access.address(), false);
  }
  DenseSet<Step> seen;
  std::map<uint32_t, uint32_t> bytesAt;
  while (!work.empty()) {
    const Step step = work.pop_back_val();
    const auto* instruction = dyn_cast<Instruction>(step.getPointer());
    if (!instruction || !instruction->getType()->isIntegerTy() || !seen.insert(step).second)
      continue;
    if (primitiveOf(instruction) == Primitive::Parameter && step.getInt()) {
      const unsigned bits = instruction->getType()->getIntegerBitWidth();
      if (bits == 32 || bits == 64)
        bytesAt[constantOperand(*cast<CallInst>(instruction), 0)] = bits / 8;
    }
    if (!isa<BinaryOperator, CastInst, PHINode, SelectInst, IntrinsicInst>(instruction)) continue;
    const bool scales = instruction->getOpcode() == Instruction::Mul || instruction->isShift() ||
                        instruction->isIntDivRem();
    for (const Value* operand : instruction->operands()) {
      const bool isFactor =
          perThread.contains(instruction) ? scales && !perThread.contains(operand) : step.getInt();
      work.emplace_back(operand, isFactor);
    }
  }
  SmallVector<abi::Stride> strides;
  for (const auto& [offset, bytes] : bytesAt) {
    if (strides.size() < abi::kMostStrides) strides.push_back({offset, bytes});
  }
  return strides;
}

}  // namespace hostwarp::compiler
