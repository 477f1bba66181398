// Small helpers that many passes share.
#pragma once

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace hostwarp::compiler {

// A snapshot of the instructions, so that the function can be changed while it is walked.
template <class Kind = llvm::Instruction>
llvm::SmallVector<Kind*> instructionsOf(llvm::Function& function) {
  llvm::SmallVector<Kind*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
  }
  return found;
}

inline void replace(llvm::Instruction* old, llvm::Value* value) {
  old->replaceAllUsesWith(value);
  old->eraseFromParent();
}

// Where code that computes an operand must go.
inline llvm::Instruction* placeOf(const llvm::Use& use) {
  auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
  return phi ? phi->getIncomingBlock(use)->getTerminator() : user;
}

// Sets an operand to a value computed at placeOf(use). A phi gets it on every edge from that block.
inline void replaceOperand(llvm::Use& use, llvm::Value* value) {
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(use.getUser())) {
    phi->setIncomingValueForBlock(phi->getIncomingBlock(use), value);
  } else {
    use = value;
  }
}

// Replaces each use by what `make` puts before the instruction that it is given.
template <class Make>
void replaceEachUse(llvm::Value* value, Make make) {
  // A phi must get one value from a block, even by several edges.
  llvm::SmallDenseMap<llvm::Instruction*, llvm::Value*> made;
  for (llvm::Use* use : llvm::to_vector(llvm::make_pointer_range(value->uses()))) {
    if (!llvm::isa<llvm::Instruction>(use->getUser())) continue;
    llvm::Value*& replacement = made[placeOf(*use)];
    if (!replacement) replacement = make(placeOf(*use));
    use->set(replacement);
  }
}

// The store that is the value's only use, alone or as part of a vector. Null if there is none.
inline llvm::StoreInst* onlyStoreOf(llvm::Value* value) {
  while (value->hasOneUse() && llvm::isa<llvm::InsertElementInst>(value->user_back()))
    value = value->user_back();
  auto* store = value->hasOneUse() ? llvm::dyn_cast<llvm::StoreInst>(value->user_back()) : nullptr;
  return store && store->getValueOperand() == value ? store : nullptr;
}

// A common view of loads, stores and atomic updates.
struct Access {
  llvm::Instruction* instruction = nullptr;
  unsigned pointerIndex = 0;
  llvm::Type* type = nullptr;
  llvm::Align alignment;

  // Converts to false if the instruction does not access memory in one of those ways.
  explicit Access(llvm::Instruction& candidate) {
    const auto describe = [&](auto* access, llvm::Type* accessed) {
      instruction = access;
      pointerIndex = access->getPointerOperandIndex();
      type = accessed;
      alignment = access->getAlign();
    };
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&candidate)) {
      describe(load, load->getType());
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&candidate)) {
      describe(store, store->getValueOperand()->getType());
    } else if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&candidate)) {
      describe(update, update->getType());
    } else if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&candidate)) {
      describe(exchange, exchange->getNewValOperand()->getType());
    }
  }

  explicit operator bool() const { return instruction != nullptr; }

  llvm::Value* pointer() const { return instruction->getOperand(pointerIndex); }
  bool isShared() const { return pointer()->getType()->getPointerAddressSpace() != 0; }
  uint64_t bytes() const { return instruction->getDataLayout().getTypeStoreSize(type); }
  bool isUpdate() const { return !llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction); }
  bool isOrdered() const { return instruction->isVolatile() || instruction->isAtomic(); }

  // What a store or an update writes; null for a load.
  llvm::Use* value() const {
    if (llvm::isa<llvm::LoadInst>(instruction)) return nullptr;
    return &instruction->getOperandUse(isUpdate() ? instruction->getNumOperands() - 1 : 0);
  }

  // The integer that the pointer was made from, once pointers are lowered.
  llvm::Value* address() const {
    auto* cast = llvm::dyn_cast<llvm::Operator>(pointer());
    const bool isCast = cast && cast->getOpcode() == llvm::Instruction::IntToPtr;
    return isCast ? cast->getOperand(0) : pointer();
  }

  // A small vector is accessed as that many components.
  llvm::Type* componentType() const { return type->getScalarType(); }
  unsigned components() const {
    auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    return vector ? vector->getNumElements() : 1;
  }
};

}  // namespace hostwarp::compiler
