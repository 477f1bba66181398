#include "compiler/analysis/brevity.h"

#include <cmath>

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/provenance.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr double kMostInstructions = 50'000;
constexpr unsigned kElementsOfLocalArray = 8;

// Such a loop ends with its array. The slow paths of sines and cosines are of this kind.
bool fillsLocalArray(const Loop& loop, const Provenance& provenance) {
  return loop.getNumBlocks() == 1 && any_of(*loop.getHeader(), [&](Instruction& instruction) {
           const Access access(instruction);
           const Value* root =
               isa<StoreInst>(instruction) ? provenance.rootOf(access.address()) : nullptr;
           return root && primitiveOf(root) == Primitive::LocalBase &&
                  !loop.isLoopInvariant(access.address());
         });
}

// Infinite unless it counts up to a constant. LLVM's own analysis can take cubic time.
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
  const Provenance provenance(kernel);

  DenseMap<const Loop*, double> runs{{nullptr, 1}};
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const double trips =
        fillsLocalArray(*loop, provenance) ? kElementsOfLocalArray : likelyTrips(*loop);
    runs.try_emplace(loop, runs.lookup(loop->getParentLoop()) * trips);
  }
  double instructions = 0;
  for (const BasicBlock& block : kernel)
    instructions += runs.lookup(loops.getLoopFor(&block)) * static_cast<double>(block.size());
  return instructions <= kMostInstructions;
}

}  // namespace hostwarp::compiler
