#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/DemandedBits.h>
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

// Enough iterations for every lane of a warp to win a contended compare-and-swap.
constexpr unsigned kIterationsPerTurn = 64;

// Reads something that another thread, or time, may change.
bool isPoll(Instruction& instruction) {
  const Access access(instruction);
  const Primitive primitive = primitiveOf(&instruction);
  return !instruction.use_empty() &&
         ((access && access.isOrdered()) || instruction.hasMetadata(LLVMContext::MD_nontemporal) ||
          primitive == Primitive::Clock || primitive == Primitive::Service);
}

bool staysInOnePlace(Instruction& access, const Loop& loop) {
  return all_of(make_first_range(AddressSum(Access(access).address(), AddressSum::Exact).terms),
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
  // __syncwarp() makes a plain load read again, but unlike a barrier it gives other warps no turn.
  if (syncsWarp && !hasBarrier) {
    copy_if(loads, std::back_inserter(work),
            [&](Instruction* load) { return staysInOnePlace(*load, loop); });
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

// An update that can be repeated for ever without changing anything, as those of locks and flags.
bool isIdempotent(const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  if (!update) return isa<AtomicCmpXchgInst>(instruction);
  const auto* operand = dyn_cast<Constant>(update->getValOperand());
  return (operand && operand->isNullValue()) ||
         is_contained({AtomicRMWInst::Xchg, AtomicRMWInst::And, AtomicRMWInst::Or},
                      update->getOperation());
}

// Whether the loop polls memory and has nothing else to do. Errs towards no, since it only serves
// reports.
bool onlyPolls(const Loop& loop) {
  bool polls = false;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      const Access access(instruction);
      if (!access) continue;
      polls |= isPoll(instruction);
      if (access.isUpdate() && !isIdempotent(instruction)) return false;
      const bool mayMove = isa<LoadInst>(instruction) && isPoll(instruction);
      if (!mayMove && !staysInOnePlace(instruction, loop)) return false;
    }
  }
  return polls;
}

// A loop that waits for some bits of one word of shared memory, as for the phase of an mbarrier.
struct WordWait {
  const Loop* loop;
  LoadInst* load;
  uint32_t bits;
};

// Matches a loop with no loop-carried state, in which another iteration is useless until the
// watched bits change.
std::optional<WordWait> findWatch(const Loop& loop, DemandedBits& demanded) {
  if (!loop.isInnermost() || !loop.getHeader()->phis().empty()) return std::nullopt;
  SmallVector<Instruction*> accesses;
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      const Primitive primitive = primitiveOf(&instruction);
      if (isBarrier(primitive) || primitive == Primitive::Yield) return std::nullopt;
      if (Access(instruction) || isPoll(instruction)) accesses.push_back(&instruction);
    }
  }
  auto* load = accesses.size() == 1 ? dyn_cast<LoadInst>(accesses.front()) : nullptr;
  if (!load || load->getParent() != loop.getHeader() || !load->getType()->isIntegerTy() ||
      !Access(*load).isShared() || load->getAlign() < sizeof(uint32_t))
    return std::nullopt;
  const APInt bits = demanded.getDemandedBits(load);
  if (!bits.isIntN(32)) return std::nullopt;
  return WordWait{&loop, load, static_cast<uint32_t>(bits.getZExtValue())};
}

void sleepUntilChanged(const WordWait& watch) {
  BasicBlock *latch = watch.loop->getLoopLatch(), *header = watch.loop->getHeader();
  BasicBlock* again = BasicBlock::Create(header->getContext(), "sleep", header->getParent());
  latch->getTerminator()->replaceSuccessorWith(header, again);
  IRBuilder<> builder(again);
  builder.SetCurrentDebugLocation(watch.load->getDebugLoc());
  Type* i32 = builder.getInt32Ty();
  callPrimitive(builder, Primitive::Yield, builder.getVoidTy(),
                {builder.CreateBitOrPointerCast(Access(*watch.load).address(), i32),
                 builder.getInt32(watch.bits), builder.CreateZExtOrTrunc(watch.load, i32)});
  builder.CreateBr(header);
}

// A loop that only repeats a whole inner loop, as when it sweeps its share of a graph until
// convergence, gains little from another iteration before other threads have run.
unsigned iterationsPerTurn(const Loop& loop) {
  const bool sweeps = !loop.isInnermost() && loop.getHeader()->phis().empty() &&
                      none_of(loop.blocks(), [](BasicBlock* block) {
                        return any_of(*block, IsaPred<AtomicRMWInst, AtomicCmpXchgInst>);
                      });
  return sweeps ? 2 : kIterationsPerTurn;
}

// Returns the number of the iteration, from 1.
Instruction* countIterations(const Loop& loop) {
  BasicBlock* header = loop.getHeader();
  IRBuilder<> builder(header, header->begin());
  PHINode* iteration = builder.CreatePHI(builder.getInt32Ty(), 2, "iteration");
  builder.SetInsertPoint(header, header->getFirstInsertionPt());
  Value* next = builder.CreateAdd(iteration, builder.getInt32(1));
  iteration->addIncoming(builder.getInt32(0), loop.getLoopPreheader());
  iteration->addIncoming(next, loop.getLoopLatch());
  return cast<Instruction>(next);
}

// `polls` holds the iteration count of each enclosing loop that only polls.
void yieldBefore(Instruction* place, ArrayRef<Value*> polls) {
  IRBuilder<> builder(place);
  Value* hasPolledLong = builder.getFalse();
  for (Value* count : polls)
    hasPolledLong = builder.CreateOr(
        builder.CreateICmpUGT(count, builder.getInt32(kIterationsPerTurn)), hasPolledLong);
  callPrimitive(builder, Primitive::Yield, builder.getVoidTy(), hasPolledLong);
}

}  // namespace

void insertYields(KernelIr& kernel) {
  canonicalizeLoops(kernel.function);
  DominatorTree dominators(kernel.function);
  const LoopInfo loops(dominators);
  SmallVector<const Loop*> waiting;
  SmallVector<WordWait> watches;
  AssumptionCache assumptions(kernel.function);
  DemandedBits demanded(kernel.function, assumptions, dominators);
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    if (!mayWait(*loop, dominators)) continue;
    if (const std::optional<WordWait> watch = findWatch(*loop, demanded)) {
      watches.push_back(*watch);
    } else {
      waiting.push_back(loop);
    }
  }

  SmallVector<std::tuple<Instruction*, unsigned, SmallVector<Value*, 2>>> iterationsAndPolls;
  DenseMap<const BasicBlock*, SmallVector<Value*, 2>> pollsIn;
  for (const Loop* loop : waiting) {
    const unsigned period = iterationsPerTurn(*loop);
    Instruction* iterations = countIterations(*loop);
    if (onlyPolls(*loop))
      for (const BasicBlock* block : loop->blocks()) pollsIn[block].push_back(iterations);
    iterationsAndPolls.emplace_back(iterations, period, pollsIn.lookup(loop->getHeader()));
  }
  for (CallInst* yield : callsTo(kernel.function, Primitive::Yield)) {
    yieldBefore(yield, pollsIn.lookup(yield->getParent()));
    yield->eraseFromParent();
  }
  for_each(watches, sleepUntilChanged);
  // At the start of an iteration the lanes that are still in the loop are all together.
  for (const auto& [iterations, period, polls] : iterationsAndPolls) {
    IRBuilder<> builder(iterations->getNextNode());
    Value* isDue = builder.CreateIsNull(builder.CreateAnd(iterations, period - 1));
    yieldBefore(SplitBlockAndInsertIfThen(isDue, builder.GetInsertPoint(), false), polls);
  }
}

}  // namespace hostwarp::compiler
