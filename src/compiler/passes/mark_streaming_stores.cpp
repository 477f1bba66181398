#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>

#include "compiler/analysis/provenance.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// Non-temporal stores are weakly ordered, so only the kernel's end may publish them.
bool mayPublishStores(Instruction& instruction) {
  const Access access(instruction);
  const Primitive primitive = primitiveOf(&instruction);
  return isa<FenceInst>(instruction) || (access && access.isOrdered() && !access.isShared()) ||
         is_contained(
             {Primitive::Service, Primitive::Observe, Primitive::Preempt, Primitive::CopyBulk},
             primitive);
}

}  // namespace

void markStreamingStores(KernelIr& kernel) {
  if (kernel.variant.registeredMemory || any_of(instructions(kernel.function), mayPublishStores))
    return;
  const Provenance provenance(kernel.function);
  const DominatorTree dominators(kernel.function);
  const LoopInfo loops(dominators);
  SmallVector<std::pair<Instruction*, Value*>> stores;  // With the offsets of their parameters.
  SmallPtrSet<Value*, 8> read;
  for (Instruction& instruction : instructions(kernel.function)) {
    const Access access(instruction);
    Value* root = access && !access.isShared() ? provenance.rootOf(access.address()) : nullptr;
    if (!root || primitiveOf(root) != Primitive::Parameter) continue;
    Value* parameter = cast<CallInst>(root)->getArgOperand(0);
    const Loop* loop = loops.getLoopFor(instruction.getParent());
    if (!access.value()) {
      read.insert(parameter);
    } else if (!loop || !loop->isLoopInvariant(access.address())) {
      stores.emplace_back(&instruction, parameter);
    }
  }
  for (const auto& [store, parameter] : stores) {
    if (read.contains(parameter)) continue;
    store->setMetadata(kStreamsMark,
                       MDNode::get(store->getContext(), ValueAsMetadata::get(parameter)));
    kernel.streamsStores = true;
  }
}

}  // namespace hostwarp::compiler
