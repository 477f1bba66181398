#include "compiler/analysis/address_flow.h"

#include <llvm/Analysis/ValueTracking.h>

#include "abi/kernel.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

bool passesOn(const Use& use) {
  auto* user = cast<Instruction>(use.getUser());
  Type* type = user->getType();
  const bool isDistance = user->getOpcode() == Instruction::Sub && use.getOperandNo() == 1;
  const bool isShared = type->isPointerTy() && type->getPointerAddressSpace() == kSharedSpace;
  return !Access(*user) && !isDistance && !isShared && !type->isVoidTy() && !type->isIntegerTy(1);
}

void addResults(AddressFlow::Values& values) {
  for (size_t next = 0; next < values.size(); ++next)
    for (const Use& use : values[next]->uses())
      if (passesOn(use)) values.insert(use.getUser());
}

bool mayLoadAddress(const Access& access) {
  if (isa<StoreInst>(access.instruction) || access.bytes() < sizeof(abi::u64) ||
      access.type->isFPOrFPVectorTy())
    return false;
  return primitiveOf(getUnderlyingObject(access.pointer())) != Primitive::Parameters;
}

}  // namespace

AddressFlow::AddressFlow(Function& function, function_ref<bool(const Instruction&)> isOrigin) {
  for (Instruction& instruction : instructions(function))
    if (isOrigin(instruction)) direct.insert(&instruction);
  if (direct.empty()) return;
  addResults(direct);

  bool isStored = false;
  SmallVector<Value*> loads;
  for (Instruction& instruction : instructions(function)) {
    if (primitiveOf(&instruction) == Primitive::Shuffle && direct.contains(&instruction)) {
      leavesItsMemory = true;
      indirect.insert(&instruction);
    }
    const Access access(instruction);
    if (!access) continue;
    if (mayLoadAddress(access)) loads.push_back(&instruction);
    if (!access.value() || !direct.contains(*access.value())) continue;
    isStored = true;
    leavesItsMemory |= !direct.contains(access.pointer());
  }
  if (isStored) indirect.insert_range(loads);
  addResults(indirect);
}

}  // namespace hostwarp::compiler
