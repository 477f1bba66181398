#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/conventions.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

void resolve(CallInst& call, ArrayRef<Function*> targets) {
  BasicBlock* head = call.getParent();
  BasicBlock* tail = head->splitBasicBlock(&call);
  head->getTerminator()->eraseFromParent();
  const auto newBlock = [&] {
    return BasicBlock::Create(call.getContext(), "", head->getParent(), tail);
  };

  IRBuilder<> builder(&call);
  PHINode* result = call.use_empty() ? nullptr : builder.CreatePHI(call.getType(), targets.size());
  builder.SetInsertPoint(head);
  for (Function* target : targets) {
    if (target->getFunctionType() != call.getFunctionType()) continue;
    BasicBlock* hit = newBlock();
    BasicBlock* miss = newBlock();
    builder.CreateCondBr(builder.CreateICmpEQ(call.getCalledOperand(), target), hit, miss);
    builder.SetInsertPoint(hit);
    auto* direct = cast<CallInst>(builder.Insert(call.clone()));
    direct->setCalledFunction(target);
    if (result) result->addIncoming(direct, hit);
    builder.CreateBr(tail);
    builder.SetInsertPoint(miss);
  }
  callPrimitive(builder, Primitive::Fault, builder.getVoidTy(),
                builder.getInt32(static_cast<unsigned>(abi::Fault::InvalidFunctionPointer)));
  builder.CreateUnreachable();
  if (result) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

}  // namespace

void resolveIndirectCalls(KernelIr& kernel) {
  Module& module = *kernel.function.getParent();
  SmallVector<Function*> targets;
  SmallVector<CallInst*> calls;
  for (Function& function : module) {
    if (function.hasFnAttribute(kIndirectTargetMark)) targets.push_back(&function);
    for (CallInst* call : instructionsOf<CallInst>(function)) {
      if (!call->isInlineAsm() && !isa<Function>(call->getCalledOperand())) calls.push_back(call);
    }
  }
  for (CallInst* call : calls) resolve(*call, targets);
}

}  // namespace hostwarp::compiler
