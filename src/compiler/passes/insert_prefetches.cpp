#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// About this many words are on their way for each access, which covers the latency of memory.
constexpr unsigned kThreadsAhead = 1024;
constexpr unsigned kMostBlocksAhead = 8;
constexpr unsigned kAccessesAheadInLoop = 16;
constexpr unsigned kDeepestExpression = 10;

// How much a value grows from one iteration of a loop to the next or, without a loop, from one
// block to the next. Only a guess: whatever is not a sum or a product is taken to stand still.
class Growth {
 public:
  Growth(const Loop* loop, IRBuilder<>& builder) : loop_(loop), builder_(builder) {}

  // As i64; null for none.
  Value* of(Value* value, unsigned depth = 0) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (!instruction || depth > kDeepestExpression || (loop_ && !loop_->contains(instruction)))
      return nullptr;
    if (primitiveOf(instruction) == Primitive::BlockIndex) {
      return !loop_ && constantOperand(cast<CallInst>(*instruction), 0) == 0 ? builder_.getInt64(1)
                                                                             : nullptr;
    }
    if (auto* phi = dyn_cast<PHINode>(instruction)) return ofPhi(*phi);
    const auto operand = [&](unsigned index) {
      return of(instruction->getOperand(index), depth + 1);
    };
    switch (instruction->getOpcode()) {
      case Instruction::SExt:
      case Instruction::ZExt:
      case Instruction::Trunc:
        return operand(0);
      case Instruction::Add:
        return plus(operand(0), operand(1));
      case Instruction::Sub:
        return plus(operand(0), times(operand(1), builder_.getInt64(-1)));
      case Instruction::Mul:
        return plus(times(operand(0), instruction->getOperand(1)),
                    times(operand(1), instruction->getOperand(0)));
      case Instruction::Shl: {
        const auto* count = dyn_cast<ConstantInt>(instruction->getOperand(1));
        return count
                   ? times(operand(0), builder_.getInt64(uint64_t{1} << count->getLimitedValue(63)))
                   : nullptr;
      }
      default:
        return nullptr;
    }
  }

 private:
  Value* ofPhi(PHINode& phi) {
    if (!loop_ || phi.getParent() != loop_->getHeader()) return nullptr;
    Value* step = nullptr;
    for (Value* value = phi.getIncomingValueForBlock(loop_->getLoopLatch()); value != &phi;) {
      auto* sum = dyn_cast<BinaryOperator>(value);
      if (!sum || sum->getOpcode() != Instruction::Add || !loop_->contains(sum)) return nullptr;
      const bool stepIsLeft = loop_->isLoopInvariant(sum->getOperand(0));
      if (!stepIsLeft && !loop_->isLoopInvariant(sum->getOperand(1))) return nullptr;
      step = plus(step, wide(sum->getOperand(!stepIsLeft)));
      value = sum->getOperand(stepIsLeft);
    }
    return step;
  }

  Value* wide(Value* value) { return builder_.CreateSExtOrTrunc(value, builder_.getInt64Ty()); }
  Value* plus(Value* a, Value* b) { return a && b ? builder_.CreateAdd(a, b) : (a ? a : b); }
  Value* times(Value* growth, Value* factor) {
    return growth ? builder_.CreateMul(growth, wide(factor)) : nullptr;
  }

  const Loop* loop_;
  IRBuilder<>& builder_;
};

}  // namespace

void insertPrefetches(Kernel& kernel) {
  const DominatorTree dominators(kernel.function);
  const LoopInfo loops(dominators);
  SmallVector<Access> accesses;
  DenseMap<const Loop*, unsigned> accessesInLoop;
  DenseSet<Value*> addresses;
  for (Instruction& instruction : instructions(kernel.function)) {
    const Access access(instruction);
    if (!access || access.isShared() || access.isOrdered() ||
        !addresses.insert(access.address()).second)
      continue;
    accesses.push_back(access);
    ++accessesInLoop[loops.getLoopFor(instruction.getParent())];
  }

  const unsigned threads = kernel.variant.block.volume();
  const unsigned blocksAhead =
      std::clamp(threads ? kThreadsAhead / threads : 1, 1U, kMostBlocksAhead);
  for (const Access& access : accesses) {
    const Loop* loop = loops.getLoopFor(access.instruction->getParent());
    IRBuilder<> builder(access.instruction);
    Value* growth = Growth(loop, builder).of(access.address());
    if (!growth) continue;
    const unsigned ahead =
        loop ? divideCeil(kAccessesAheadInLoop, accessesInLoop[loop]) : blocksAhead;
    callPrimitive(builder, Primitive::Prefetch, builder.getVoidTy(),
                  builder.CreateMul(growth, builder.getInt64(ahead)));
  }
}

}  // namespace hostwarp::compiler
