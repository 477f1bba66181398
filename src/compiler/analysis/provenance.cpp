#include "compiler/analysis/provenance.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// An `and` that keeps this bit only aligns an address or clears its cluster rank, so the result is
// still an address. Any other gives an offset.
constexpr unsigned kAddressBit = 20;

bool isArray(const Instruction& instruction) {
  const Primitive primitive = primitiveOf(&instruction);
  return isa<AllocaInst>(instruction) || primitive == Primitive::Anchor ||
         primitive == Primitive::Symbol || primitive == Primitive::Table ||
         primitive == Primitive::Parameters || primitive == Primitive::LocalBase;
}

bool mayBePointer(const Instruction& instruction) {
  const Primitive primitive = primitiveOf(&instruction);
  return (instruction.getType()->isIntegerTy(64) || instruction.getType()->isPointerTy()) &&
         (isa<LoadInst, ExtractElementInst>(instruction) || primitive == Primitive::Parameter ||
          primitive == Primitive::Service);
}

}  // namespace

// Converges in few sweeps, because an origin that changes goes straight to Mixed.
Provenance::Provenance(Function& function) : dominators_(function) {
  const ReversePostOrderTraversal order(&function);
  for (bool changed = true; std::exchange(changed, false);) {
    for (BasicBlock* block : order) {
      for (Instruction& instruction : *block) {
        if (!instruction.getType()->isIntOrPtrTy()) continue;
        const Origin found = derive(instruction);
        const auto [entry, isNew] = origins_.try_emplace(&instruction, found);
        const Origin both = either(entry->second, found);
        changed |= isNew || both != entry->second;
        entry->second = both;
      }
    }
  }
}

Provenance::Origin Provenance::mixed(const Origin& one, const Origin& other) {
  return {Origin::Mixed, nullptr, one.hasArray || other.hasArray};
}

Provenance::Origin Provenance::sum(const Origin& one, const Origin& other) {
  if (one.kind == Origin::Offset) return other;
  return other.kind == Origin::Offset ? one : mixed(one, other);
}

Provenance::Origin Provenance::either(const Origin& one, const Origin& other) {
  return one == other ? one : mixed(one, other);
}

Provenance::Origin Provenance::ofOperand(Instruction& instruction, unsigned index) const {
  return origins_.lookup(instruction.getOperand(index));
}

Provenance::Origin Provenance::ofPhi(PHINode& phi) const {
  std::optional<Origin> all;
  for (Value* incoming : phi.incoming_values()) {
    const bool isPending = isa<Instruction>(incoming) && !origins_.contains(incoming);
    if (isPending || isa<UndefValue>(incoming)) continue;
    all = either(all.value_or(origins_.lookup(incoming)), origins_.lookup(incoming));
  }
  const Origin origin = all.value_or(Origin());
  // A root that does not dominate the phi may have been recomputed since the address was derived.
  const bool isCurrent =
      !origin.root ||
      dominators_.properlyDominates(cast<Instruction>(origin.root)->getParent(), phi.getParent());
  return isCurrent ? origin : mixed(origin, origin);
}

Provenance::Origin Provenance::derive(Instruction& instruction) const {
  if (isArray(instruction)) return {Origin::Pointer, &instruction, true};
  if (mayBePointer(instruction)) return {Origin::Pointer, &instruction, false};
  const auto operand = [&](unsigned index) { return ofOperand(instruction, index); };
  if (primitiveOf(&instruction) == Primitive::OfFirstLane) return operand(0);
  switch (instruction.getOpcode()) {
    case Instruction::PHI:
      return ofPhi(cast<PHINode>(instruction));
    case Instruction::Select:
      return either(operand(1), operand(2));
    case Instruction::Add:
    case Instruction::Or:
      return sum(operand(0), operand(1));
    case Instruction::Sub:
      return operand(1).kind == Origin::Offset ? operand(0) : mixed(operand(0), operand(1));
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
      return operand(0);
    case Instruction::Trunc:
    case Instruction::ZExt:
      return operand(0).hasArray ? operand(0) : Origin();
    case Instruction::ICmp:
    case Instruction::Load:
      return {};
    case Instruction::And:
      if (const auto* mask = dyn_cast<ConstantInt>(instruction.getOperand(1))) {
        return mask->getBitWidth() > kAddressBit && mask->getValue()[kAddressBit] ? operand(0)
                                                                                  : Origin();
      }
      [[fallthrough]];
    default: {
      const bool hasArray = any_of(instruction.operands(),
                                   [&](Value* value) { return origins_.lookup(value).hasArray; });
      return hasArray ? Origin{Origin::Mixed, nullptr, true} : Origin();
    }
  }
}

}  // namespace hostwarp::compiler
