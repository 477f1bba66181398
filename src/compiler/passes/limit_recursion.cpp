#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/live_bytes.h"
#include "compiler/ir/faults.h"
#include "compiler/ir/instructions.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr uint64_t kReturnAddressBytes = 8, kFrameAlignment = 8;

// A lower bound on the bytes of a function's arrays. PTX merges them into one; in source they may
// share stack space, and one that is passed as an argument may need none.
uint64_t bytesOfLargestArray(Function& function) {
  uint64_t bytes = 0;
  for (AllocaInst* alloca : instructionsOf<AllocaInst>(function)) {
    if (alloca->isStaticAlloca() && none_of(alloca->users(), IsaPred<CallInst>))
      bytes = std::max<uint64_t>(bytes, *alloca->getAllocationSize(function.getDataLayout()));
  }
  return bytes;
}

// A lower bound on the size of the function's frame on the GPU.
uint64_t leastFrameBytes(Function& function, ArrayRef<const CallGraphNode*> cycle) {
  const uint64_t saved = mostBytesLiveAcross(function, [&](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return call && any_of(cycle, [&](const CallGraphNode* node) {
             return node->getFunction() == call->getCalledFunction();
           });
  });
  return alignTo(kReturnAddressBytes + saved + bytesOfLargestArray(function), kFrameAlignment);
}

}  // namespace

void limitRecursion(KernelIr& kernel) {
  Module& module = *kernel.function.getParent();
  const CallGraph graph(module);
  SmallVector<std::pair<Function*, uint64_t>> frames;
  // A call-graph cycle through a function pointer may not be real recursion, so one frame of each
  // function does not count against the limit.
  uint64_t freeBytes = 0;
  for (auto cycle = scc_begin(graph[&kernel.function]); !cycle.isAtEnd(); ++cycle) {
    if (!cycle.hasCycle()) continue;
    for (const CallGraphNode* node : *cycle) {
      Function& function = *node->getFunction();
      freeBytes += frames.emplace_back(&function, leastFrameBytes(function, *cycle)).second;
    }
  }
  if (frames.empty()) return;

  IRBuilder<> builder(module.getContext());
  Type *i32 = builder.getInt32Ty(), *i64 = builder.getInt64Ty();
  Constant* used = module.getOrInsertGlobal(kRecursionBytesVariable, i32);
  const auto add = [&](int64_t bytes) {
    Value* sum =
        builder.CreateAdd(builder.CreateLoad(i32, used), ConstantInt::getSigned(i32, bytes));
    builder.CreateStore(sum, used);
    return sum;
  };
  const uint64_t kernelBytes = bytesOfLargestArray(kernel.function);
  for (const auto [function, bytes] : frames) {
    for (ReturnInst* exit : instructionsOf<ReturnInst>(*function)) {
      builder.SetInsertPoint(exit);
      add(-bytes);
    }
    for (AllocaInst* alloca : instructionsOf<AllocaInst>(*function))
      if (alloca->isStaticAlloca()) alloca->moveBefore(function->getEntryBlock().begin());
    builder.SetInsertPointPastAllocas(function);
    Value* limit = callPrimitive(builder, Primitive::LaunchFact, i64,
                                 builder.getInt32(static_cast<unsigned>(abi::Fact::StackBytes)));
    Value* left = builder.CreateBinaryIntrinsic(
        Intrinsic::usub_sat, builder.CreateTrunc(limit, i32), builder.getInt32(kernelBytes));
    Value* allowed = builder.CreateAdd(left, builder.getInt32(freeBytes));
    faultIf(builder, builder.CreateICmpUGT(add(bytes), allowed), abi::Fault::StackOverflow);
  }
}

}  // namespace hostwarp::compiler
