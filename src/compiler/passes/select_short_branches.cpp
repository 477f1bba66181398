#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/analysis/per_thread.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// About what it costs to make a mask, test it and merge what was computed under it.
constexpr unsigned kLongestArm = 12;

bool isQuick(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return isSafeToSpeculativelyExecute(&instruction) && !instruction.mayReadFromMemory() &&
         !instruction.isFPDivRem() && !instruction.isIntDivRem() &&
         !(intrinsic && intrinsic->getIntrinsicID() == Intrinsic::sqrt);
}

bool isShortArm(const BasicBlock& block) {
  unsigned length = 0;
  return block.getSinglePredecessor() && all_of(drop_end(block), [&](const Instruction& step) {
           length += !isa<BitCastInst>(step);
           return length <= kLongestArm && isQuick(step);
         });
}

class Selector {
 public:
  explicit Selector(Function& function) : perThread_(findPerThreadValues(function)) {}

  // Returns whether the block absorbed any of its successors.
  bool grow(BasicBlock& head) {
    BranchInst* branch = divergentBranchOf(head);
    return branch && (selectArms(*branch) || joinTests(*branch, 0) || joinTests(*branch, 1));
  }

 private:
  BranchInst* divergentBranchOf(BasicBlock& block) const {
    auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    const bool diverges = branch && branch->isConditional() && !block.getUniqueSuccessor() &&
                          perThread_.contains(branch->getCondition());
    return diverges ? branch : nullptr;
  }

  Value* made(Value* value) {
    perThread_.insert(value);
    return value;
  }

  // Replaces the phi inputs of `join` from the true and false paths by a select in the branch's
  // block.
  void selectInputs(BranchInst& branch, BasicBlock& join, ArrayRef<BasicBlock*> ways) {
    IRBuilder<> builder(&branch);
    for (PHINode& phi : join.phis()) {
      Value* value = phi.removeIncomingValue(ways[0], /*DeletePHIIfEmpty=*/false);
      Value* other = phi.removeIncomingValue(ways[1], /*DeletePHIIfEmpty=*/false);
      if (value != other) value = made(builder.CreateSelect(branch.getCondition(), value, other));
      phi.addIncoming(value, branch.getParent());
    }
  }

  static void hoist(BasicBlock& arm, BranchInst& branch) {
    branch.getParent()->splice(branch.getIterator(), &arm, arm.begin(), std::prev(arm.end()));
  }

  // An `if`, with or without an `else`.
  bool selectArms(BranchInst& branch) {
    SmallVector<BasicBlock*, 2> ways, joins, arms;
    for (const unsigned way : {0, 1}) {
      BasicBlock* next = branch.getSuccessor(way);
      const bool isArm = next->getSingleSuccessor() && isShortArm(*next);
      ways.push_back(isArm ? next : branch.getParent());
      joins.push_back(isArm ? next->getSingleSuccessor() : next);
      if (isArm) arms.push_back(next);
    }
    if (joins[0] != joins[1]) return false;
    for (BasicBlock* arm : arms) hoist(*arm, branch);
    selectInputs(branch, *joins[0], ways);
    IRBuilder<>(&branch).CreateBr(joins[0]);
    branch.eraseFromParent();
    for (BasicBlock* arm : arms) arm->eraseFromParent();
    MergeBlockIntoPredecessor(joins[0]);
    return true;
  }

  // An `&&` or `||`, whose second test is in successor `way` of the first.
  bool joinTests(BranchInst& first, unsigned way) {
    BasicBlock* arm = first.getSuccessor(way);
    BasicBlock* common = first.getSuccessor(!way);
    BranchInst* second = divergentBranchOf(*arm);
    if (!second || !is_contained(successors(arm), common) || !isShortArm(*arm)) return false;
    hoist(*arm, first);
    SmallVector<BasicBlock*, 2> ways(2, first.getParent());
    ways[way] = arm;
    selectInputs(first, *common, ways);

    IRBuilder<> builder(&first);
    if (second->getSuccessor(!way) != common) {
      second->setCondition(made(builder.CreateNot(second->getCondition())));
      second->swapSuccessors();
    }
    first.setCondition(made(builder.CreateLogicalOp(way == 0 ? Instruction::And : Instruction::Or,
                                                    first.getCondition(), second->getCondition())));
    first.setSuccessor(way, second->getSuccessor(way));
    first.getSuccessor(way)->replacePhiUsesWith(arm, first.getParent());
    arm->eraseFromParent();
    return true;
  }

  ValueSet perThread_;
};

}  // namespace

void selectShortBranches(KernelIr& kernel) {
  Selector selector(kernel.function);
  // Inner branches first. The handles are weak because merging deletes blocks.
  for (const WeakVH& block : to_vector_of<WeakVH>(post_order(&kernel.function))) {
    while (block && selector.grow(*cast<BasicBlock>(block))) {
    }
  }
}

}  // namespace hostwarp::compiler
