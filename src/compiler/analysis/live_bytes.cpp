#include "compiler/analysis/live_bytes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// Whether the value can be rematerialised from its first operand, and so needs no register.
bool isVariantOfOperand(const Instruction& instruction) {
  const bool isOffset =
      isa<GetElementPtrInst>(instruction) || instruction.getOpcode() == Instruction::Add;
  return isa<CastInst>(instruction) ||
         (isOffset && all_of(drop_begin(instruction.operand_values()), IsaPred<Constant>));
}

class Liveness {
 public:
  Liveness(Function& function, function_ref<bool(const Instruction&)> isChosen)
      : layout_(function.getDataLayout()) {
    for (Instruction& instruction : instructions(function))
      if (isChosen(instruction)) points_[instruction.getParent()].push_back({&instruction});
    for (Argument& argument : function.args()) add(argument, function.getEntryBlock());
    for (BasicBlock* block : ReversePostOrderTraversal(&function)) {
      for (Instruction& instruction : *block) {
        if (isComputable(instruction))
          computable_.insert(&instruction);
        else if (!isVariantOfOperand(instruction))
          add(instruction, *block);
      }
    }
  }

  uint64_t most = 0;

 private:
  struct Point {
    Instruction* instruction;
    uint64_t bytes = 0;
  };

  bool isComputable(const Instruction& instruction) const {
    if (const auto* load = dyn_cast<LoadInst>(&instruction))
      return primitiveOf(getUnderlyingObject(load->getPointerOperand())) == Primitive::Parameters;
    const bool isCall = isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction);
    if (isa<PHINode>(instruction) ||
        (isCall ? !isPure(primitiveOf(&instruction)) : instruction.mayReadOrWriteMemory()))
      return false;
    return all_of(instruction.operand_values(), [&](const Value* operand) {
      return isa<Constant>(operand) || computable_.contains(operand);
    });
  }

  // The last instruction of each block that needs the value. Null if a later block needs it.
  using LastUses = DenseMap<BasicBlock*, Instruction*>;

  static void addUses(Value& value, BasicBlock& home, LastUses& lastUses) {
    for (const Use& use : value.uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (isVariantOfOperand(*user)) {
        addUses(*user, home, lastUses);
        continue;
      }
      SmallVector<std::pair<BasicBlock*, Instruction*>> work{
          {placeOf(use)->getParent(), isa<PHINode>(user) ? nullptr : user}};
      while (!work.empty()) {
        const auto [block, place] = work.pop_back_val();
        const auto [entry, isNew] = lastUses.try_emplace(block, place);
        if (entry->second && (!place || entry->second->comesBefore(place))) entry->second = place;
        if (isNew && block != &home)
          for (BasicBlock* earlier : predecessors(block)) work.emplace_back(earlier, nullptr);
      }
    }
  }

  void add(Value& value, BasicBlock& home) {
    if (value.use_empty() || value.getType()->isIntegerTy(1)) return;
    LastUses lastUses;
    addUses(value, home, lastUses);
    const auto* definition = dyn_cast<Instruction>(&value);
    for (const auto [block, last] : lastUses) {
      for (Point& point : points_[block]) {
        if (block == &home && definition && !definition->comesBefore(point.instruction)) continue;
        if (last && !point.instruction->comesBefore(last)) continue;
        point.bytes += layout_.getTypeStoreSize(value.getType());
        most = std::max(most, point.bytes);
      }
    }
  }

  const DataLayout& layout_;
  DenseMap<BasicBlock*, SmallVector<Point, 1>> points_;
  DenseSet<const Value*> computable_;
};

}  // namespace

uint64_t mostBytesLiveAcross(Function& function, function_ref<bool(const Instruction&)> isChosen) {
  return Liveness(function, isChosen).most;
}

}  // namespace hostwarp::compiler
