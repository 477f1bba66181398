#include "compiler/ptx/registers.h"

#include "compiler/ir/conventions.h"
#include "compiler/ir/unwritten.h"

namespace hostwarp::compiler::lowering {

Register& Registers::find(const void* owner, uint64_t number, unsigned bits) {
  Register*& found = registers_[{owner, number}];
  if (!found) found = &storage_.emplace_back(Register{.bits = bits});
  return *found;
}

llvm::AllocaInst* Registers::allocate(llvm::Type* type, llvm::Align alignment) {
  return new llvm::AllocaInst(type, 0, nullptr, alignment, "", function_.getEntryBlock().begin());
}

llvm::AllocaInst* Registers::slotOf(Register& target, llvm::Type* type) {
  if (!target.slot) {
    target.slot = allocate(type, function_.getDataLayout().getPrefTypeAlign(type));
    auto* clear =
        new llvm::StoreInst(unwrittenValue(type), target.slot, false, target.slot->getAlign());
    clear->setMetadata(kUnsetMark, llvm::MDNode::get(function_.getContext(), {}));
    clear->insertAfter(target.slot);
  }
  return target.slot;
}

Value* Registers::read(Register& source, llvm::Type* type) {
  if (source.knownIn != stretch_ && source.knownIn != kEverywhere) {
    llvm::AllocaInst* slot = slotOf(source, source.value ? source.value->getType() : type);
    source.value = builder_.CreateLoad(slot->getAllocatedType(), slot);
    source.knownIn = stretch_;
  }
  return builder_.CreateBitCast(source.value, type);
}

void Registers::write(Register& target, Value* value) {
  llvm::BasicBlock* block = builder_.GetInsertBlock();
  const bool dominatesAll = llvm::isa<llvm::Constant>(value) || block->isEntryBlock();
  target.value = value;
  target.knownIn = target.writesInText == 1 && dominatesAll ? kEverywhere : stretch_;

  if (target.lastWrite < writes_.size()) {
    Write& last = writes_[target.lastWrite];
    if (last.target == &target && last.block == block) {
      last.value = value;
      return;
    }
  }
  target.lastWrite = writes_.size();
  writes_.push_back({&target, value, block});
}

void Registers::commit() {
  llvm::IRBuilder<> storer(builder_.getContext());
  for (const auto [target, value, block] : writes_) {
    if (!target->slot && !target->outlivesText) continue;
    llvm::AllocaInst* slot = slotOf(*target, value->getType());
    if (block == builder_.GetInsertBlock())
      storer.SetInsertPoint(block, builder_.GetInsertPoint());
    else
      storer.SetInsertPoint(block->getTerminator());
    storer.CreateStore(storer.CreateBitCast(value, slot->getAllocatedType()), slot);
  }
  writes_.clear();
  forgetValues();
}

}  // namespace hostwarp::compiler::lowering
