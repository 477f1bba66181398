#include "compiler/widen/environment.h"

#include <llvm/IR/Operator.h>

namespace hostwarp::compiler {

using namespace llvm;

Value* Environment::fixed(Value* object, size_t offset, Type* type) {
  if (!type) type = builder_.getPtrTy();
  Value*& field = fields_[{object, offset, type}];
  if (!field) {
    IRBuilder<> entry(function_.getEntryBlock().getTerminator());
    field =
        entry.CreateAlignedLoad(type, entry.CreatePtrAdd(object, entry.getInt64(offset)), Align(1));
  }
  return field;
}

Value* Environment::threads() {
  if (const uint64_t known = variant_.block.volume()) return builder_.getInt32(known);
  const auto extent = [&](size_t axis) {
    return ofLaunch(offsetof(abi::Launch, block) + axis * sizeof(abi::u32), builder_.getInt32Ty());
  };
  return builder_.CreateMul(extent(0), builder_.CreateMul(extent(1), extent(2)));
}

// The address is sign-extended, because a vector whose first lanes are masked off may start below
// 0.
Value* Environment::sharedPointer(Value* address) {
  int64_t displacement = 0;
  while (const auto* sum = dyn_cast<AddOperator>(address)) {
    const auto* constant = dyn_cast<ConstantInt>(sum->getOperand(1));
    if (!constant || std::abs(displacement + constant->getSExtValue()) > abi::kSharedSlack / 4)
      break;
    displacement += constant->getSExtValue();
    address = sum->getOperand(0);
  }
  Value* start = builder_.CreatePtrAdd(ofBlock(offsetof(abi::Block, shared)),
                                       builder_.CreateSExt(address, builder_.getInt64Ty()));
  return displacement ? builder_.CreatePtrAdd(start, builder_.getInt64(displacement)) : start;
}

Value* Environment::hostPointer(Value* address, abi::Use use, function_ref<Value*()> probe) {
  if (address->getType()->isIntegerTy(32)) return sharedPointer(address);
  Value* offset = ofLaunch(offsetof(abi::Launch, hostOffset));
  if (variant_.registeredMemory) {
    Value* used = probe ? probe() : address;
    Value* isOutside = builder_.CreateICmpUGE(
        builder_.CreateSub(used, ofBlock(offsetof(abi::Block, registeredStart), used->getType())),
        ofBlock(offsetof(abi::Block, registeredSpan), used->getType()));
    const auto ask = [&] {
      return Values{callEngine(offsetof(abi::Block, hostOffsetOf), offset->getType(),
                               {ofBlock(offsetof(abi::Block, launch)), used,
                                builder_.getInt32(static_cast<unsigned>(use))})};
    };
    offset = builder_.choose(isOutside, [&] { return Values{offset}; }, ask).front();
  }
  return builder_.CreatePtrAdd(offset, address);
}

Value* Environment::deviceAddress(Value* hostPointer) {
  Type* i64 = builder_.getInt64Ty();
  return builder_.CreateSub(builder_.CreatePtrToInt(hostPointer, i64),
                            ofLaunch(offsetof(abi::Launch, hostOffset), i64));
}

Value* Environment::isInOwnShared(Value* address, uint32_t bytes) {
  if (variant_.clustered) return builder_.getFalse();
  const size_t dynamic =
      offsetof(abi::Launch, facts) + sizeof(abi::u64) * size_t(abi::Fact::DynamicSharedBytes);
  return builder_.CreateICmpULE(address,
                                builder_.CreateAdd(ofLaunch(dynamic, builder_.getInt32Ty()),
                                                   builder_.getInt32(staticSharedBytes_ - bytes)));
}

void Environment::setKernelMode(bool isOn) {
  if (cpuFlushes_) setFloatMode(builder_, builder_.newVariable(builder_.getInt32Ty()), isOn);
}

Value* Environment::callEngine(size_t offset, Type* result, ArrayRef<Value*> arguments) {
  SmallVector<Type*> types;
  for (Value* argument : arguments) types.push_back(argument->getType());
  Value* callee = builder_.CreateLoad(builder_.getPtrTy(), inBlock(offset));
  setKernelMode(false);
  Value* call = builder_.CreateCall(FunctionType::get(result, types, false), callee, arguments);
  setKernelMode(true);
  return call;
}

Value* Environment::eventOperands() {
  if (!eventOperands_) {
    eventOperands_ =
        builder_.newVariable(ArrayType::get(builder_.getInt8Ty(), sizeof(abi::EventOperands)));
    eventOperands_->setAlignment(Align::Of<abi::EventOperands>());
  }
  return eventOperands_;
}

Value* Environment::shownFrame() {
  if (!shownFrame_) shownFrame_ = builder_.newVariable(builder_.getPtrTy());
  return shownFrame_;
}

void Environment::faultIf(Value* condition, abi::Fault fault) {
  BasicBlock*& raise = faults_[static_cast<unsigned>(fault)];
  if (!raise) {
    const IRBuilderBase::InsertPointGuard guard(builder_);
    raise = builder_.newBlock("fault");
    builder_.SetInsertPoint(raise);
    callEngine(offsetof(abi::Block, fault), builder_.getVoidTy(),
               builder_.getInt32(static_cast<unsigned>(fault)));
    builder_.CreateUnreachable();
  }
  BasicBlock* next = builder_.newBlock();
  builder_.CreateCondBr(condition, raise, next);
  builder_.SetInsertPoint(next);
}

}  // namespace hostwarp::compiler
