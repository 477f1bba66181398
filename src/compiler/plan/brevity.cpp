#include "compiler/plan/brevity.h"

#include <cmath>

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/rare_paths.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr double kMostInstructions = 50'000;

// Infinite unless the loop counts up to a constant. LLVM's own analysis can take cubic time.
double likelyTrips(const Loop& loop) {
  const BasicBlock* latch = loop.getLoopLatch();
  Value* counter = nullptr;
  const APInt *step = nullptr, *limit = nullptr;
  const bool counts = latch && loop.isLoopExiting(latch) &&
                      match(latch->getTerminator(),
                            m_Br(m_ICmp(m_Add(m_Value(counter), m_APInt(step)), m_APInt(limit)),
                                 m_BasicBlock(), m_BasicBlock())) &&
                      isa<PHINode>(counter) && step->isStrictlyPositive() &&
                      limit->isStrictlyPositive();
  return counts ? std::ceil(limit->roundToDouble() / step->roundToDouble()) : HUGE_VAL;
}

}  // namespace

bool threadsAreBrief(Function& kernel) {
  DominatorTree dominators(kernel);
  LoopInfo loops(dominators);
  if (loops.empty()) return true;

  DenseMap<const Loop*, double> runs{{nullptr, 1}};
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const double trips = isOnRarePath(loop) ? 1 : likelyTrips(*loop);
    runs.try_emplace(loop, runs.lookup(loop->getParentLoop()) * trips);
  }
  double instructions = 0;
  for (const BasicBlock& block : kernel)
    instructions += runs.lookup(loops.getLoopFor(&block)) * static_cast<double>(block.size());
  return instructions <= kMostInstructions;
}

}  // namespace hostwarp::compiler
