#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/address_flow.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/faults.h"
#include "compiler/ir/instructions.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

bool makesPrivateAddress(const Instruction& instruction) {
  const auto* cast = dyn_cast<AddrSpaceCastInst>(&instruction);
  return (cast && cast->getSrcAddressSpace() == kSharedSpace) || isa<AllocaInst>(instruction) ||
         primitiveOf(&instruction) == Primitive::LocalBase;
}

void requireGlobal(Instruction& place, Value* pointer) {
  IRBuilder<> builder(&place);
  Type* i64 = builder.getInt64Ty();
  Value* address = builder.CreatePtrToInt(pointer, i64);
  const auto isWithin = [&](Primitive start, Value* bytes) {
    return builder.CreateICmpULT(builder.CreateSub(address, callPrimitive(builder, start, i64)),
                                 bytes);
  };
  Value* isShared = isWithin(Primitive::SharedBase,
                             builder.getInt64(abi::kMaxClusterBlocks << abi::kClusterRankShift));
  Value* isLocal =
      isWithin(Primitive::LocalBase, callPrimitive(builder, Primitive::LocalBytes, i64));
  faultIf(builder, builder.CreateOr(isShared, isLocal), abi::Fault::InvalidAddressSpace);
}

}  // namespace

void checkAddressSpaces(KernelIr& kernel) {
  const AddressFlow flow(kernel.function, makesPrivateAddress);
  for (Instruction* instruction : instructionsOf(kernel.function)) {
    const bool isMarker = primitiveOf(instruction) == Primitive::GlobalAccess;
    if (!isMarker && !instruction->hasMetadata(kReadOnlyMark)) continue;
    Value* pointer = instruction->getOperand(0);
    if (flow.mayReach(pointer)) requireGlobal(*instruction, pointer);
    if (isMarker) instruction->eraseFromParent();
  }
}

}  // namespace hostwarp::compiler
