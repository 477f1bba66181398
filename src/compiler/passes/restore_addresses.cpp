#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/llvm_passes.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/unwritten.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

using Addresses = SetVector<Instruction*>;

// Whether the same operation on generic addresses gives the generic form of its result.
bool movesAnAddress(Instruction& instruction, const Addresses& addresses) {
  const auto isAddress = [&](Value* value) {
    return isa<Instruction>(value) && addresses.contains(cast<Instruction>(value));
  };
  const auto isAddressOrUnset = [&](Value* value) {
    return isAddress(value) || isa<UndefValue>(value) ||
           value == unwrittenValue(value->getType()) ||
           (isa<Constant>(value) && cast<Constant>(value)->isNullValue());
  };
  switch (instruction.getOpcode()) {
    case Instruction::PHI:
      return all_of(instruction.operands(), isAddressOrUnset);
    case Instruction::Select:
      return all_of(drop_begin(instruction.operands()), isAddressOrUnset);
    case Instruction::Add:
    case Instruction::Or:
      return count_if(instruction.operands(), isAddress) == 1;
    case Instruction::Sub:
      return isAddress(instruction.getOperand(0)) && !isAddress(instruction.getOperand(1));
    default:
      return primitiveOf(&instruction) == Primitive::ShortAddress;
  }
}

// The values that are surely a short address plus an offset.
Addresses findAddresses(ArrayRef<CallInst*> origins) {
  Addresses addresses(origins.begin(), origins.end());
  for (size_t next = 0; next < addresses.size(); ++next) {
    for (User* user : addresses[next]->users()) {
      auto* instruction = cast<Instruction>(user);
      if (isa<PHINode, SelectInst>(user) || movesAnAddress(*instruction, addresses))
        addresses.insert(instruction);
    }
  }
  while (addresses.remove_if([&, all = addresses](Instruction* instruction) {
    return !movesAnAddress(*instruction, all);
  })) {
  }
  return addresses;
}

void restoreIn(Function& function) {
  const SmallVector<CallInst*> origins = callsTo(function, Primitive::ShortAddress);
  const SmallVector<CallInst*> uses = callsTo(function, Primitive::GenericAddress);
  if (origins.empty() && uses.empty()) return;

  // Each short address gets a twin that works on the generic address, so that arrays can still be
  // told apart.
  ValueToValueMapTy twins;
  SmallVector<Instruction*> copies;
  for (Instruction* address : findAddresses(origins)) {
    if (isa<CallInst>(address)) {
      twins[address] = address->getOperand(0);
      continue;
    }
    copies.push_back(address->clone());
    copies.back()->insertBefore(address->getIterator());
    twins[address] = copies.back();
    address->dropUnknownNonDebugMetadata();
  }
  for (Instruction* copy : copies) {
    for (Use& operand : copy->operands())
      if (Value* twin = twins.lookup(operand)) operand = twin;
  }

  const auto lowHalf = [](IRBuilder<>& builder, Value* value) {
    return builder.CreateAnd(value, UINT32_MAX);
  };
  for (CallInst* use : uses) {
    IRBuilder<> builder(use);
    Value *address = use->getArgOperand(0), *start = use->getArgOperand(1);
    Value* twin = twins.lookup(address);
    replace(use,
            twin ? twin
                 : builder.CreateAdd(start, lowHalf(builder, builder.CreateSub(address, start))));
  }
  twins.clear();
  for (CallInst* origin : origins) {
    IRBuilder<> builder(origin);
    replace(origin, lowHalf(builder, origin->getArgOperand(0)));
  }
  removeDeadCycles(function);
}

}  // namespace

void restoreAddresses(KernelIr& kernel) {
  for (Function& function : *kernel.function.getParent()) restoreIn(function);
}

}  // namespace hostwarp::compiler
