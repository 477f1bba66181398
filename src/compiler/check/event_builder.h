// An IR builder that tells the checker of events.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/sites.h"

namespace hostwarp::compiler {

class EventBuilder : public llvm::IRBuilder<> {
 public:
  EventBuilder(llvm::LLVMContext& context, Sites& sites) : IRBuilder(context), sites(sites) {}

  // Either way, events get the instruction's place in the source.
  void moveBefore(llvm::Instruction& instruction) { SetInsertPoint(&instruction); }
  void moveAfter(llvm::Instruction& instruction) {
    SetInsertPoint(instruction.getNextNode());
    SetCurrentDebugLocation(instruction.getDebugLoc());
  }

  // Its result is the taint of what a Read will find.
  llvm::CallInst* observe(const abi::Site& site, llvm::ArrayRef<llvm::Value*> operands = {}) {
    llvm::SmallVector<llvm::Value*> all{numberOf(site)};
    append_range(all, operands);
    llvm::Type* result = site.event == abi::KernelEvent::Read ? getInt32Ty() : getVoidTy();
    return callPrimitive(*this, Primitive::Observe, result, all);
  }

  // For the lanes whose value is not below the limit.
  void observeUnlessBelow(llvm::Value* value, llvm::Value* limit, const abi::Site& site,
                          llvm::ArrayRef<llvm::Value*> operands) {
    llvm::SmallVector<llvm::Value*> all{value, limit, numberOf(site)};
    append_range(all, operands);
    callPrimitive(*this, Primitive::ObserveUnlessBelow, getVoidTy(), all);
  }

  llvm::Value* integerOf(llvm::Value* value) {
    if (!value->getType()->isPointerTy()) return value;
    return CreatePtrToInt(value, GetInsertBlock()->getDataLayout().getIntPtrType(value->getType()));
  }

  Sites& sites;

 private:
  llvm::Value* numberOf(const abi::Site& site) {
    return getInt32(sites.add(site, getCurrentDebugLocation()));
  }
};

// What all events of one access have in common.
inline abi::Site siteOf(abi::KernelEvent event, const Access& access) {
  using abi::Site;
  return {event, (access.isShared() ? Site::kShared : 0U) | (access.value() ? Site::kWrites : 0U),
          static_cast<uint32_t>(access.bytes())};
}

}  // namespace hostwarp::compiler
