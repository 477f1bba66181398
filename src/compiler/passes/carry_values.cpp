#include "compiler/passes/carry_values.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr unsigned kMostOperations = 32;
constexpr unsigned kMostRestoresForAddress = 2;

// What computing a value again would take.
struct RecomputeCost {
  unsigned operations = 0;
  unsigned restores = 0;
};

bool isCheap(const Instruction& instruction) {
  if (isPure(primitiveOf(&instruction))) return true;
  if (!instruction.getType()->isIntOrPtrTy()) return false;
  if (instruction.isIntDivRem()) return isa<Constant>(instruction.getOperand(1));
  return isa<BinaryOperator, CastInst, ICmpInst, SelectInst, MinMaxIntrinsic>(instruction);
}

// An address keeps its linear form when recomputed, and would lose it if saved.
bool mayBePartOfAddress(const Instruction& instruction) {
  const unsigned opcode = instruction.getOpcode();
  return instruction.getType()->isIntegerTy(64) &&
         (opcode == Instruction::Add || isa<SExtInst, ZExtInst>(instruction) ||
          ((opcode == Instruction::Shl || opcode == Instruction::Mul) &&
           isa<Constant>(instruction.getOperand(1))));
}

class Carrier {
 public:
  explicit Carrier(Function& function)
      : function_(function), dominators_(function), loops_(dominators_) {}

  SmallVector<Type*> run() {
    SmallVector<Use*> broken;
    for (Instruction& instruction : instructions(function_)) {
      for (Use& use : instruction.operands()) {
        auto* definition = dyn_cast<Instruction>(use.get());
        if (definition &&
            !dominators_.dominates(definition->getParent(), placeOf(use)->getParent())) {
          broken.push_back(&use);
        }
      }
    }
    // The new operands are set last, so that copies are made from the original instructions.
    SmallVector<Value*> mended;
    for (Use* use : broken) mended.push_back(provide(use->get(), placeOf(*use)->getParent()));
    for (auto [use, value] : zip(broken, mended)) use->set(value);
    for (Instruction* instruction : reverse(added_)) sinkToFirstUser(*instruction);
    return slotTypes_;
  }

 private:
  // Null if the value is to be saved.
  std::optional<RecomputeCost> costToRecompute(Instruction& value, unsigned depth = 0) {
    if (const auto known = costs_.find(&value); known != costs_.end()) return known->second;
    std::optional<RecomputeCost> cost;
    if (isCheap(value) && depth < kMostOperations) {
      RecomputeCost total{1, 0};
      for (Value* operand : value.operands()) {
        auto* instruction = dyn_cast<Instruction>(operand);
        if (!instruction) continue;
        const RecomputeCost part =
            costToRecompute(*instruction, depth + 1).value_or(RecomputeCost{0, 1});
        total.operations += part.operations;
        total.restores += part.restores;
      }
      const unsigned mostRestores = mayBePartOfAddress(value) ? kMostRestoresForAddress : 0;
      if (total.operations <= kMostOperations && total.restores <= mostRestores) cost = total;
    }
    return costs_[&value] = cost;
  }

  // The predecessor of the outermost loop around `block` in which the definition is invariant.
  BasicBlock* hoist(BasicBlock* block, const Instruction& definition) const {
    for (const Loop* loop = loops_.getLoopFor(block); loop && !loop->contains(&definition);
         loop = loop->getParentLoop()) {
      BasicBlock* before = loop->getLoopPredecessor();
      if (!before || before == definition.getParent()) break;
      block = before;
    }
    return block;
  }

  Value* provide(Value* value, BasicBlock* block) {
    auto* definition = dyn_cast<Instruction>(value);
    if (!definition || dominators_.dominates(definition->getParent(), block)) return value;
    block = hoist(block, *definition);
    if (Value* known = provided_.lookup({definition, block})) return known;

    Instruction* result = nullptr;
    const BasicBlock::iterator place =
        firstOriginal_.try_emplace(block, block->getFirstInsertionPt()).first->second;
    if (costToRecompute(*definition)) {
      result = definition->clone();
      for (Use& operand : result->operands()) operand = provide(operand, block);
      result->insertInto(block, place);
    } else {
      IRBuilder<> builder(block, place);
      result = callPrimitive(builder, Primitive::Restore, definition->getType(),
                             builder.getInt32(slotOf(*definition)));
    }
    added_.push_back(result);
    return provided_[{definition, block}] = result;
  }

  // No loop holds a suspension any more, so only the value from the last iteration is needed.
  BasicBlock::iterator placeToSave(Instruction& definition) const {
    BasicBlock::iterator place = *definition.getInsertionPointAfterDef();
    for (const Loop* loop = loops_.getLoopFor(definition.getParent()); loop;
         loop = loop->getParentLoop()) {
      BasicBlock* exit = loop->getUniqueExitBlock();
      if (exit && dominators_.dominates(definition.getParent(), exit))
        place = exit->getFirstInsertionPt();
    }
    return place;
  }

  unsigned slotOf(Instruction& definition) {
    const auto [entry, isNew] = slots_.try_emplace(&definition, slotTypes_.size());
    if (isNew) {
      slotTypes_.push_back(definition.getType());
      const BasicBlock::iterator place = placeToSave(definition);
      IRBuilder<> builder(place->getParent(), place);
      callPrimitive(builder, Primitive::Save, builder.getVoidTy(),
                    {builder.getInt32(entry->second), &definition});
    }
    return entry->second;
  }

  // Restoring everything at the top of a long block would need more registers than there are.
  static void sinkToFirstUser(Instruction& instruction) {
    BasicBlock* block = instruction.getParent();
    Instruction* first = block->getTerminator();
    for (const Use& use : instruction.uses()) {
      Instruction* place = placeOf(use);
      if (place->getParent() == block && place->comesBefore(first)) first = place;
    }
    instruction.moveBefore(first->getIterator());
  }

  Function& function_;
  DominatorTree dominators_;
  LoopInfo loops_;
  DenseMap<Instruction*, std::optional<RecomputeCost>> costs_;
  DenseMap<std::pair<Instruction*, BasicBlock*>, Value*> provided_;
  DenseMap<BasicBlock*, BasicBlock::iterator> firstOriginal_;
  DenseMap<Instruction*, unsigned> slots_;
  SmallVector<Type*> slotTypes_;
  SmallVector<Instruction*> added_;
};

}  // namespace

SmallVector<Type*> carryValues(Function& function) { return Carrier(function).run(); }

}  // namespace hostwarp::compiler
