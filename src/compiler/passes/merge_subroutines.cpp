#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/faults.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/llvm_passes.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// A frame starts with the caller's frame and top, as offsets into the stack, and the number of the
// call to return to.
enum FrameHeader : unsigned {
  kCallerFrame = 0,
  kCallerTop = 4,
  kCallNumber = 8,
  kHeaderBytes = 12
};

struct Subroutine {
  BasicBlock* entry;
  SmallVector<AllocaInst*> arguments;
  AllocaInst* result = nullptr;
  SmallVector<BasicBlock*> continuations;
};

bool isLiveAcross(Instruction& value, const SmallPtrSetImpl<BasicBlock*>& continuations) {
  SmallPtrSet<BasicBlock*, 16> seen{value.getParent()};
  SmallVector<BasicBlock*> work;
  for (const Use& use : value.uses()) work.push_back(placeOf(use)->getParent());
  while (!work.empty()) {
    BasicBlock* block = work.pop_back_val();
    if (!seen.insert(block).second) continue;
    if (continuations.contains(block)) return true;
    append_range(work, predecessors(block));
  }
  return false;
}

class Merger {
 public:
  explicit Merger(Function& kernel)
      : kernel_(kernel), layout_(kernel.getDataLayout()), builder_(kernel.getContext()) {}

  // Returns whether the kernel uses the stack.
  bool run() {
    for (Function& function : *kernel_.getParent()) {
      if (&function != &kernel_ && !function.isDeclaration()) declare(function);
    }
    const auto isDynamic = [](AllocaInst* alloca) { return !alloca->isStaticAlloca(); };
    if (subroutines_.empty() && none_of(instructionsOf<AllocaInst>(kernel_), isDynamic)) {
      return false;
    }
    createStack();
    lowerBody(kernel_);
    for (auto& [function, subroutine] : subroutines_) {
      receiveArguments(*function, subroutine);
      lowerBody(*function);
    }
    for (auto& [function, subroutine] : subroutines_) {
      buildFrame(*function, subroutine);
      kernel_.splice(kernel_.end(), function);
      function->deleteBody();
    }
    if (GlobalVariable* used = kernel_.getParent()->getNamedGlobal(kRecursionBytesVariable)) {
      AllocaInst* own = newVariable(used->getValueType());
      builder_.SetInsertPointPastAllocas(&kernel_);
      builder_.CreateStore(Constant::getNullValue(used->getValueType()), own);
      used->replaceAllUsesWith(own);
    }
    return true;
  }

  uint64_t frameBytes() const { return frameBytes_; }

 private:
  AllocaInst* newVariable(Type* type) {
    builder_.SetInsertPoint(kernel_.getEntryBlock().begin());
    return builder_.CreateAlloca(type);
  }

  Value* read(AllocaInst* variable) {
    return builder_.CreateLoad(variable->getAllocatedType(), variable);
  }

  Value* onStack(Value* offset) {
    return builder_.CreatePtrAdd(stack_, builder_.CreateZExt(offset, builder_.getInt64Ty()));
  }

  Value* inFrame(uint64_t offset) {
    return builder_.CreatePtrAdd(onStack(read(frame_)), builder_.getInt64(offset));
  }

  // Keeps the function's line information, as if it were inlined at line 0 of the kernel, and drops
  // that of its variables.
  void relocate(Function& function) const {
    DISubprogram* scope = kernel_.getSubprogram();
    if (!scope) return static_cast<void>(stripDebugInfo(function));
    DILocation* caller = DILocation::getDistinct(function.getContext(), 0, 0, scope);
    DenseMap<const MDNode*, MDNode*> relocated;
    for (Instruction& instruction : instructions(function)) {
      instruction.dropDbgRecords();
      const DebugLoc& own = instruction.getDebugLoc();
      if (!own) continue;
      instruction.setDebugLoc(DILocation::get(
          function.getContext(), own.getLine(), own.getCol(), own.getScope(),
          DebugLoc::appendInlinedAt(own, caller, function.getContext(), relocated)));
    }
  }

  void declare(Function& function) {
    relocate(function);
    Subroutine& subroutine = subroutines_[&function];
    subroutine.entry = &function.getEntryBlock();
    for (Argument& argument : function.args()) {
      subroutine.arguments.push_back(newVariable(argument.getType()));
    }
    Type* result = function.getReturnType();
    if (!result->isVoidTy()) subroutine.result = newVariable(result);
  }

  // Stacks are counted back from the end of the block's local memory.
  void createStack() {
    frame_ = newVariable(builder_.getInt32Ty());
    top_ = newVariable(builder_.getInt32Ty());
    callNumber_ = newVariable(builder_.getInt32Ty());
    builder_.SetInsertPointPastAllocas(&kernel_);
    builder_.CreateStore(builder_.getInt32(0), frame_);
    builder_.CreateStore(builder_.getInt32(0), top_);
    Type* i64 = builder_.getInt64Ty();
    stackBytes_ = callPrimitive(builder_, Primitive::StackBytes, i64);
    Value* end = builder_.CreateAdd(callPrimitive(builder_, Primitive::LocalBase, i64),
                                    callPrimitive(builder_, Primitive::LocalBytes, i64));
    Value* thread = callPrimitive(builder_, Primitive::Thread, builder_.getInt32Ty());
    Value* rank = builder_.CreateZExt(builder_.CreateAdd(thread, builder_.getInt32(1)), i64);
    stack_ = builder_.CreateIntToPtr(builder_.CreateSub(end, builder_.CreateMul(rank, stackBytes_)),
                                     builder_.getPtrTy());
  }

  // Returns the offset of `bytes` new bytes.
  Value* push(Value* bytes, Align alignment) {
    Value* top = builder_.CreateZExt(read(top_), builder_.getInt64Ty());
    Value* start = builder_.CreateAnd(
        builder_.CreateAdd(top, builder_.getInt64(alignment.value() - 1)), -alignment.value());
    Value* end = builder_.CreateBinaryIntrinsic(Intrinsic::uadd_sat, start, bytes);
    faultIf(builder_, builder_.CreateICmpUGT(end, stackBytes_), abi::Fault::StackOverflow);
    builder_.CreateStore(builder_.CreateTrunc(end, builder_.getInt32Ty()), top_);
    return builder_.CreateTrunc(start, builder_.getInt32Ty());
  }

  void receiveArguments(Function& function, const Subroutine& subroutine) {
    builder_.SetInsertPointPastAllocas(&function);
    for (auto [argument, variable] : zip(function.args(), subroutine.arguments)) {
      Value* value = read(variable);
      if (Type* type = argument.getParamByValType()) {
        const Align alignment = argument.getParamAlign().value_or(layout_.getABITypeAlign(type));
        AllocaInst* copy = builder_.CreateAlloca(type);
        copy->setAlignment(alignment);
        builder_.CreateMemCpy(copy, alignment, value, alignment, layout_.getTypeAllocSize(type));
        value = copy;
      }
      argument.replaceAllUsesWith(value);
    }
  }

  void lowerDynamicAllocas(Function& function) {
    // Classify them first: pushing splits the entry block, which would make static ones look
    // dynamic.
    SmallVector<AllocaInst*> dynamic;
    for (AllocaInst* alloca : instructionsOf<AllocaInst>(function)) {
      if (alloca->isStaticAlloca()) {
        alloca->moveBefore(function.getEntryBlock().begin());
      } else {
        dynamic.push_back(alloca);
      }
    }
    for (AllocaInst* alloca : dynamic) {
      builder_.SetInsertPoint(alloca);
      Value* bytes = builder_.CreateMul(
          builder_.CreateZExt(alloca->getArraySize(), builder_.getInt64Ty()),
          builder_.getInt64(layout_.getTypeAllocSize(alloca->getAllocatedType())));
      replace(alloca, onStack(push(bytes, alloca->getAlign())));
    }
    for (IntrinsicInst* call : instructionsOf<IntrinsicInst>(function)) {
      builder_.SetInsertPoint(call);
      if (call->getIntrinsicID() == Intrinsic::stacksave) {
        replace(call, onStack(read(top_)));
      } else if (call->getIntrinsicID() == Intrinsic::stackrestore) {
        Value* top = builder_.CreatePtrDiff(builder_.getInt8Ty(), call->getArgOperand(0), stack_);
        builder_.CreateStore(builder_.CreateTrunc(top, builder_.getInt32Ty()), top_);
        call->eraseFromParent();
      }
    }
  }

  // Turns calls into jumps, and moves the values that outlive one into allocas.
  void lowerBody(Function& function) {
    lowerDynamicAllocas(function);
    SmallVector<CallInst*> calls = instructionsOf<CallInst>(function);
    erase_if(calls, [&](CallInst* call) { return !subroutines_.count(call->getCalledFunction()); });
    SmallPtrSet<BasicBlock*, 8> continuations;
    for (CallInst* call : calls) {
      BasicBlock* continuation = call->getParent()->splitBasicBlock(call->getNextNode());
      continuations.insert(continuation);
      builder_.SetInsertPoint(continuation->begin());
      AllocaInst* result = subroutines_[call->getCalledFunction()].result;
      if (result) call->replaceAllUsesWith(read(result));
    }
    for (Instruction* value : instructionsOf(function)) {
      const bool dominatesAll = value->getParent() == &kernel_.getEntryBlock();
      if (!isa<AllocaInst>(value) && !dominatesAll && isLiveAcross(*value, continuations)) {
        DemoteRegToStack(*value);
      }
    }
    for (CallInst* call : calls) {
      Subroutine& callee = subroutines_[call->getCalledFunction()];
      builder_.SetInsertPoint(call);
      for (auto [value, variable] : zip(call->args(), callee.arguments)) {
        builder_.CreateStore(value, variable);
      }
      builder_.CreateStore(builder_.getInt32(callee.continuations.size()), callNumber_);
      Instruction* jump = call->getParent()->getTerminator();
      callee.continuations.push_back(jump->getSuccessor(0));
      jump->setSuccessor(0, callee.entry);
      call->eraseFromParent();
    }
  }

  void buildFrame(Function& function, const Subroutine& subroutine) {
    uint64_t bytes = kHeaderBytes;
    Align alignment(4);
    for (AllocaInst* alloca : instructionsOf<AllocaInst>(function)) {
      const uint64_t offset = alignTo(bytes, alloca->getAlign());
      bytes = offset + *alloca->getAllocationSize(layout_);
      alignment = std::max(alignment, alloca->getAlign());
      replaceEachUse(alloca, [&](Instruction* place) {
        builder_.SetInsertPoint(place);
        return inFrame(offset);
      });
      alloca->eraseFromParent();
    }

    frameBytes_ += bytes + alignment.value();

    builder_.SetInsertPoint(subroutine.entry->begin());
    Value* callerFrame = read(frame_);
    Value* callerTop = read(top_);
    builder_.CreateStore(push(builder_.getInt64(bytes), alignment), frame_);
    builder_.CreateStore(callerFrame, inFrame(kCallerFrame));
    builder_.CreateStore(callerTop, inFrame(kCallerTop));
    builder_.CreateStore(read(callNumber_), inFrame(kCallNumber));

    BasicBlock* leave = BasicBlock::Create(function.getContext(), "", &function);
    for (ReturnInst* ret : instructionsOf<ReturnInst>(function)) {
      builder_.SetInsertPoint(ret);
      if (subroutine.result) builder_.CreateStore(ret->getReturnValue(), subroutine.result);
      builder_.CreateBr(leave);
      ret->eraseFromParent();
    }
    builder_.SetInsertPoint(leave);
    const auto header = [&](FrameHeader field) {
      return builder_.CreateLoad(builder_.getInt32Ty(), inFrame(field));
    };
    Value* callNumber = header(kCallNumber);
    builder_.CreateStore(header(kCallerTop), top_);
    builder_.CreateStore(header(kCallerFrame), frame_);
    if (subroutine.continuations.empty()) {
      builder_.CreateUnreachable();
      return;
    }
    SwitchInst* jump = builder_.CreateSwitch(callNumber, subroutine.continuations.front());
    for (unsigned number = 1; number < subroutine.continuations.size(); ++number) {
      jump->addCase(builder_.getInt32(number), subroutine.continuations[number]);
    }
  }

  Function& kernel_;
  const DataLayout& layout_;
  IRBuilder<> builder_;
  MapVector<Function*, Subroutine> subroutines_;
  AllocaInst* frame_ = nullptr;
  AllocaInst* top_ = nullptr;
  AllocaInst* callNumber_ = nullptr;
  Value* stack_ = nullptr;
  Value* stackBytes_ = nullptr;
  uint64_t frameBytes_ = 0;
};

}  // namespace

void mergeSubroutines(KernelIr& kernel) {
  Merger merger(kernel.function);
  kernel.usesStack = merger.run();
  kernel.frameBytesOfSubroutines = merger.frameBytes();
  if (kernel.usesStack) {
    removeUnreachableBlocks(kernel.function);
    promoteRegisters(kernel.function);
  }
  // With no caller left to return to, exiting is returning.
  for (CallInst* exit : callsTo(kernel.function, Primitive::Exit)) {
    IRBuilder<>(exit->getParent()->getTerminator()).CreateRetVoid();
    exit->getParent()->back().eraseFromParent();
    exit->eraseFromParent();
  }
}

}  // namespace hostwarp::compiler
