#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/per_thread.h"
#include "compiler/ir/instructions.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr unsigned kDeepestIndex = 10;

// An index as start + offset. Either may be null, for 0.
struct SplitIndex {
  Value* start = nullptr;   // A thread's own, and fixed throughout the loop.
  Value* offset = nullptr;  // The same in all threads.
};

class Separator {
 public:
  Separator(const Loop& loop, const ValueSet& perThread) : loop_(loop), perThread_(perThread) {}

  std::optional<SplitIndex> separate(Value* index, unsigned depth = 0) {
    if (!perThread_.contains(index)) return SplitIndex{nullptr, index};
    if (const auto known = known_.find(index); known != known_.end()) return known->second;
    auto* operation = dyn_cast<BinaryOperator>(index);
    std::optional<SplitIndex> parts;
    if (operation && depth < kDeepestIndex) parts = distribute(*operation, depth);
    if (!parts && hoist(index)) parts = SplitIndex{index};
    return known_[index] = parts;
  }

 private:
  bool hoist(Value* value) const {
    bool changed = false;
    return loop_.makeLoopInvariant(value, changed);
  }

  std::optional<SplitIndex> distribute(BinaryOperator& operation, unsigned depth) {
    const auto opcode = operation.getOpcode();
    Value* left = operation.getOperand(0);
    Value* right = operation.getOperand(1);
    IRBuilder<> before(loop_.getLoopPreheader()->getTerminator()), inside(&operation);
    if (opcode == Instruction::Add || opcode == Instruction::Sub) {
      const auto a = separate(left, depth + 1), b = separate(right, depth + 1);
      if (!a || !b) return std::nullopt;
      const auto combine = [&](IRBuilder<>& builder, Value* x, Value* y) {
        if (x && y) return builder.CreateBinOp(opcode, x, y);
        return y && opcode == Instruction::Sub ? builder.CreateNeg(y) : x ? x : y;
      };
      return SplitIndex{combine(before, a->start, b->start), combine(inside, a->offset, b->offset)};
    }
    if (opcode == Instruction::Mul && perThread_.contains(right)) std::swap(left, right);
    const bool scales =
        opcode == Instruction::Mul || (opcode == Instruction::Shl && isa<ConstantInt>(right));
    if (!scales || perThread_.contains(right) || !hoist(right)) return std::nullopt;
    const auto a = separate(left, depth + 1);
    if (!a) return std::nullopt;
    return SplitIndex{before.CreateBinOp(opcode, a->start, right),
                      a->offset ? inside.CreateBinOp(opcode, a->offset, right) : nullptr};
  }

  const Loop& loop_;
  const ValueSet& perThread_;
  DenseMap<Value*, std::optional<SplitIndex>> known_;
};

}  // namespace

void separateOffsets(KernelIr& kernel) {
  const DominatorTree dominators(kernel.function);
  const LoopInfo loops(dominators);
  const ValueSet perThread = findPerThreadValues(kernel.function);
  // Replacements are deferred, because the separators cache pointers to values.
  MapVector<Instruction*, SplitIndex> separated;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    Separator separator(*loop, perThread);
    for (BasicBlock* block : loop->blocks()) {
      for (Instruction* extension : to_vector(make_pointer_range(*block))) {
        if (!isa<SExtInst, ZExtInst>(extension) || !perThread.contains(extension) ||
            !extension->getOperand(0)->getType()->isIntegerTy(32) || separated.contains(extension))
          continue;
        if (const auto parts = separator.separate(extension->getOperand(0)))
          separated[extension] = *parts;
      }
    }
  }
  for (const auto& [extension, parts] : separated) {
    extension->setOperand(0, parts.offset
                                 ? IRBuilder<>(extension).CreateAdd(parts.start, parts.offset)
                                 : parts.start);
  }
  if (!separated.empty()) tidy(kernel);
}

}  // namespace hostwarp::compiler
