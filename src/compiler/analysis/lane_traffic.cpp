#include "compiler/analysis/lane_traffic.h"

#include <map>
#include <tuple>

#include <llvm/IR/PatternMatch.h>

#include "abi/kernel.h"
#include "compiler/analysis/provenance.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;

// Like `i % 32`, `i >> 5` or `threadIdx.x < 32`.
bool cutsAtWarp(const Instruction& instruction, const Divergence& divergence) {
  const APInt* number = nullptr;
  if (instruction.getNumOperands() != 2 || !match(instruction.getOperand(1), m_APInt(number)) ||
      divergence.shapeOf(instruction.getOperand(0)).stride == 0)
    return false;
  switch (instruction.getOpcode()) {
    case Instruction::LShr:
    case Instruction::AShr:
      return number->ule(Log2_32(abi::kWarpSize));
    case Instruction::And:
      return number->abs().ule(abi::kWarpSize);
    case Instruction::ICmp:
      return number->ugt(1) && number->ule(abi::kWarpSize);
    default:
      return instruction.isIntDivRem() && number->isPowerOf2() && number->ule(abi::kWarpSize);
  }
}

bool readsWhatItWritesElsewhere(Function& region) {
  struct Uses {
    bool isRead = false, isWritten = false;
    SmallPtrSet<const Value*, 4> addresses;
  };
  const Provenance provenance(region);
  std::map<std::tuple<bool, Primitive, uint64_t>, Uses> byArray;
  for (Instruction& instruction : instructions(region)) {
    const Access access(instruction);
    if (!access || access.isUpdate()) continue;
    const Value* root = provenance.rootOf(access.address());
    const Primitive source = root ? primitiveOf(root) : Primitive::None;
    const bool isNamed = source == Primitive::Parameter || source == Primitive::Symbol;
    Uses& uses = byArray[{access.isShared(), source,
                          isNamed ? constantOperand(*cast<CallInst>(root), 0) : 0}];
    (access.value() ? uses.isWritten : uses.isRead) = true;
    uses.addresses.insert(access.address());
    if (uses.isRead && uses.isWritten && uses.addresses.size() > 1) return true;
  }
  return false;
}

}  // namespace

bool lanesTalkThroughMemory(const Regions& regions, const Divergence& divergence, bool isOneWarp) {
  const auto namesWarps = [&](const Region& region) {
    return any_of(instructions(*region.function), [&](const Instruction& instruction) {
      return cutsAtWarp(instruction, divergence);
    });
  };
  return (isOneWarp || any_of(regions.list, namesWarps)) &&
         any_of(regions.list,
                [](const Region& region) { return readsWhatItWritesElsewhere(*region.function); });
}

}  // namespace hostwarp::compiler
