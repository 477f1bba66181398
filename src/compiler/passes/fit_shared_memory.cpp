#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/address_flow.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;

// Whether moving the operand by whole granules moves the value equally, or leaves it unchanged.
bool ignoresPlacement(Value* value, uint32_t granule) {
  const auto* operation = dyn_cast<BinaryOperator>(value);
  if (!operation) return !isa<CallInst>(value) || primitiveOf(value) != Primitive::None;
  const auto isLow = [&](const APInt& bits) { return bits.ult(granule); };
  const auto isLowOrHigh = [&](const APInt& bits) { return isLow(bits) || isLow(~bits); };
  return operation->getOpcode() == Instruction::Add || operation->getOpcode() == Instruction::Sub ||
         match(value, m_And(m_Value(), m_CheckedInt(isLowOrHigh))) ||
         match(value, m_Or(m_Value(), m_CheckedInt(isLow)));
}

}  // namespace

// Shared memory ends at a guard page, so its start is only as aligned as its size. A kernel that
// inspects the bits of a generic address must see the same low bits as in the shared address.
void fitSharedMemory(KernelIr& kernel) {
  const AddressFlow flow(kernel.function, [](const Instruction& instruction) {
    return primitiveOf(&instruction) == Primitive::SharedBase;
  });
  const auto ignores = [&](Value* value) { return ignoresPlacement(value, kernel.sharedGranule); };
  if (!all_of(flow.direct, ignores) || !all_of(flow.indirect, ignores))
    kernel.sharedGranule = abi::kReservedSharedBytes;
}

}  // namespace hostwarp::compiler
