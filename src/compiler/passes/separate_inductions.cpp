#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/per_thread.h"
#include "compiler/ir/instructions.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// The additions that lead from the phi to its next value, and the phi. Empty if a step is not
// the same in all threads.
SmallVector<Instruction*> findSteps(PHINode& phi, const Loop& loop, const ValueSet& perThread) {
  SmallVector<Instruction*> chain;
  Value* value = phi.getIncomingValueForBlock(loop.getLoopLatch());
  while (value != &phi) {
    auto* step = dyn_cast<BinaryOperator>(value);
    if (!step || !loop.contains(step)) return {};
    const bool adds = step->getOpcode() == Instruction::Add;
    if (!adds && step->getOpcode() != Instruction::Sub) return {};
    const bool continuesRight = perThread.contains(step->getOperand(1));
    if (continuesRight && (!adds || perThread.contains(step->getOperand(0)))) return {};
    chain.push_back(step);
    value = step->getOperand(continuesRight);
  }
  chain.push_back(&phi);
  return chain;
}

void separate(PHINode& phi, const Loop& loop, ValueSet& perThread) {
  Value* start = phi.getIncomingValueForBlock(loop.getLoopPreheader());
  if (!phi.getType()->isIntegerTy() || !perThread.contains(start)) return;
  const SmallVector<Instruction*> chain = findSteps(phi, loop, perThread);
  if (chain.empty()) return;

  phi.setIncomingValueForBlock(loop.getLoopPreheader(), Constant::getNullValue(phi.getType()));
  for (Instruction* distance : chain) {
    auto* sum =
        BinaryOperator::CreateAdd(start, distance, "", *distance->getInsertionPointAfterDef());
    sum->setDebugLoc(distance->getDebugLoc());
    distance->replaceUsesWithIf(
        sum, [&](Use& use) { return use.getUser() != sum && !is_contained(chain, use.getUser()); });
    perThread.erase(distance);
    perThread.insert(sum);
  }
}

}  // namespace

void separateInductions(KernelIr& kernel) {
  canonicalizeLoops(kernel.function);
  const DominatorTree dominators(kernel.function);
  const LoopInfo loops(dominators);
  ValueSet perThread = findPerThreadValues(kernel.function);
  // Inner loops first: an inner loop's total distance is then a uniform step of the outer loop.
  const SmallVector<Loop*, 4> outerFirst = loops.getLoopsInPreorder();
  for (const Loop* loop : reverse(outerFirst)) {
    for (PHINode& phi : loop->getHeader()->phis()) separate(phi, *loop, perThread);
  }
}

}  // namespace hostwarp::compiler
