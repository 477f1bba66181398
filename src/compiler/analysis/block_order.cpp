#include "compiler/analysis/block_order.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {

using namespace llvm;

bool isMeeting(const Instruction& instruction) {
  const Primitive primitive = primitiveOf(&instruction);
  if (!isWarpOperation(primitive)) return primitive == Primitive::Suspend;
  const Value* members = instruction.getOperand(0);
  return primitiveOf(members) != Primitive::ActiveLanes ||
         cast<Instruction>(members)->getParent() != instruction.getParent();
}

BlockOrder::BlockOrder(Function& function) : dominators_(function), loops_(dominators_) {
  findMeetings(function);

  // A tree like the dominator tree, except that what follows a loop hangs from its header.
  struct Children {
    SmallVector<BasicBlock*, 2> inside, afterLoop;
  };
  DenseMap<BasicBlock*, Children> tree;
  DenseSet<BasicBlock*> onlyExit;
  for (BasicBlock* block : post_order(&function)) {
    if (block->isEntryBlock()) break;
    const bool onlyBranches = &*block->getFirstNonPHIIt() == block->getTerminator();
    if (onlyBranches &&
        all_of(successors(block), [&](auto* next) { return onlyExit.contains(next); })) {
      onlyExit.insert(block);
      continue;
    }
    BasicBlock* parent = dominators_.getNode(block)->getIDom()->getBlock();
    const Loop* left = nullptr;
    for (const Loop* loop = loops_.getLoopFor(parent); loop && !loop->contains(block);
         loop = loop->getParentLoop()) {
      left = loop;
    }
    (left ? tree[left->getHeader()].afterLoop : tree[parent].inside).push_back(block);
  }

  // Children are listed last to first, which suits the stack.
  SmallVector<BasicBlock*> stack{&function.getEntryBlock()};
  while (!stack.empty()) {
    BasicBlock* block = stack.pop_back_val();
    positions_[block] = blocks_.size();
    blocks_.push_back(block);
    const Children& children = tree[block];
    append_range(stack, children.afterLoop);
    // Blocks that reach no suspension or warp operation go first, so that their lanes have exited
    // by the time that the others synchronise.
    for (const bool goesFirst : {false, true}) {
      copy_if(children.inside, std::back_inserter(stack), [&](BasicBlock* child) {
        return goesFirst ==
               (child->getSinglePredecessor() == block && !reachMeeting_.contains(child));
      });
    }
  }

  ends_.resize(blocks_.size());
  for (const unsigned position : reverse(seq(exit()))) {
    const Children& children = tree[blocks_[position]];
    ends_[position] = position + 1;
    for (BasicBlock* child : concat<BasicBlock* const>(children.inside, children.afterLoop)) {
      ends_[position] = std::max(ends_[position], ends_[positionOf(child)]);
    }
  }
}

void BlockOrder::findMeetings(Function& function) {
  SmallVector<const BasicBlock*> work;
  for (const BasicBlock& block : function) {
    if (any_of(block, isMeeting)) work.push_back(&block);
  }
  while (!work.empty()) {
    const BasicBlock* block = work.pop_back_val();
    if (reachMeeting_.insert(block).second) append_range(work, predecessors(block));
  }
}

unsigned BlockOrder::ancestorOf(unsigned position) const {
  const BasicBlock* block = blocks_[position];
  const DomTreeNode* node = dominators_.getNode(block)->getIDom();
  for (const Loop* loop = loops_.getLoopFor(node->getBlock()); loop && !loop->contains(block);
       loop = loops_.getLoopFor(node->getBlock())) {
    node = dominators_.getNode(loop->getHeader())->getIDom();
  }
  return positionOf(node->getBlock());
}

}  // namespace hostwarp::compiler
