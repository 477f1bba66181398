#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/address_sum.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// More than a warp's lanes need to take turns at one compare-and-swap.
constexpr unsigned kIterationsPerTurn = 64;

// Reads something that another thread, or time, may change.
bool isPoll(Instruction& instruction) {
  const Access access(instruction);
  const Primitive primitive = primitiveOf(&instruction);
  return !instruction.use_empty() &&
         ((access && access.isOrdered()) || instruction.hasMetadata(LLVMContext::MD_nontemporal) ||
          primitive == Primitive::Clock || primitive == Primitive::Service);
}

bool readsOnePlace(Instruction& load, const Loop& loop) {
  return all_of(make_first_range(AddressSum(Access(load).address(), AddressSum::Exact).terms),
                [&](const Value* term) { return loop.isLoopInvariant(term); });
}

// Whether leaving the loop may depend on a poll. Errs towards yes.
bool mayWait(const Loop& loop, const DominatorTree& dominators) {
  SmallVector<Instruction*> work, loads, joins;
  bool hasFence = false;
  bool syncsWarp = false;
  bool hasBarrier = false;
  bool writes = false;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      if (isPoll(instruction)) work.push_back(&instruction);
      if (isa<LoadInst>(instruction)) loads.push_back(&instruction);
      if (isa<PHINode>(instruction) && block != loop.getHeader()) joins.push_back(&instruction);
      hasFence |= isa<FenceInst>(instruction);
      syncsWarp |= primitiveOf(&instruction) == Primitive::SyncWarp;
      hasBarrier |= isBarrier(primitiveOf(&instruction));
      writes |= isa<StoreInst>(instruction);
    }
  }
  // __syncwarp() makes a plain load read again, and gives other warps no turn as a barrier does.
  if (syncsWarp && !hasBarrier) {
    copy_if(loads, std::back_inserter(work),
            [&](Instruction* load) { return readsOnePlace(*load, loop); });
  }
  // What a poll saw can also come back through memory.
  if (hasFence || (writes && !work.empty())) append_range(work, loads);

  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  if (exiting.empty()) return true;  // Only a fault elsewhere can end it.
  const bool hasOptionalExit = any_of(exiting, [&](BasicBlock* block) {
    return !dominators.dominates(block, loop.getLoopLatch());
  });

  SmallPtrSet<Instruction*, 32> seen;
  while (!work.empty()) {
    Instruction* instruction = work.pop_back_val();
    if (!loop.contains(instruction) || !seen.insert(instruction).second) continue;
    if (instruction->isTerminator()) {
      if (hasOptionalExit || loop.isLoopExiting(instruction->getParent())) return true;
      append_range(work, std::exchange(joins, {}));
    }
    for (User* user : instruction->users()) work.push_back(cast<Instruction>(user));
  }
  return false;
}

void yieldNowAndThen(BasicBlock* preheader, BasicBlock* header, BasicBlock* latch) {
  IRBuilder<> builder(header, header->begin());
  PHINode* iteration = builder.CreatePHI(builder.getInt32Ty(), 2, "iteration");
  builder.SetInsertPoint(header, header->getFirstInsertionPt());
  Value* next = builder.CreateAdd(iteration, builder.getInt32(1));
  iteration->addIncoming(builder.getInt32(0), preheader);
  iteration->addIncoming(next, latch);

  // At the start of an iteration the lanes that are still in the loop are all together.
  Value* isDue = builder.CreateIsNull(builder.CreateAnd(next, kIterationsPerTurn - 1));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(isDue, builder.GetInsertPoint(), false));
  callPrimitive(builder, Primitive::Yield, builder.getVoidTy());
}

}  // namespace

void insertYields(Kernel& kernel) {
  canonicalizeLoops(kernel.function);
  const DominatorTree dominators(kernel.function);
  const LoopInfo loops(dominators);
  SmallVector<BasicBlock*> headers;
  SmallVector<std::pair<Instruction*, Instruction*>> entryAndBackEdges;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (!mayWait(*loop, dominators)) continue;
    headers.push_back(loop->getHeader());
    // Branches, because blocks are about to be split.
    entryAndBackEdges.emplace_back(loop->getLoopPreheader()->getTerminator(),
                                   loop->getLoopLatch()->getTerminator());
  }
  for (auto [header, edges] : zip(headers, entryAndBackEdges)) {
    yieldNowAndThen(edges.first->getParent(), header, edges.second->getParent());
  }
}

}  // namespace hostwarp::compiler
