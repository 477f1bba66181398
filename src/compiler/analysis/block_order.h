// The order in which a gang visits a region's blocks when its lanes take different paths.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace hostwarp::compiler {

// Every edge but a loop's back edge goes forward, and a loop's blocks are together, as are the
// blocks that one block dominates. So the blocks that lanes wait at can be run earliest first:
// lanes meet again as soon as they can, and definitions still dominate their uses.
class BlockOrder {
 public:
  // The function must have been through closeLoops.
  explicit BlockOrder(llvm::Function& function);

  // Leaves out the blocks that only exit: lanes that go there are simply dropped.
  llvm::ArrayRef<llvm::BasicBlock*> blocks() const { return blocks_; }

  // The position shared by the blocks that only exit: after all others.
  unsigned exit() const { return blocks_.size(); }
  unsigned positionOf(const llvm::BasicBlock* block) const {
    return positions_.lookup_or(block, exit());
  }

  // One past the last block that `position` dominates, and one past the last of a header's loop.
  unsigned endOfDominated(unsigned position) const { return ends_[position]; }
  unsigned endOfLoop(unsigned header) const { return header + loopOf(header)->getNumBlocks(); }

  // The nearest dominator that runs at most once for each run of the block. Not for the entry.
  unsigned ancestorOf(unsigned position) const;

  // Whether a suspension or a warp operation can follow.
  bool reachesMeeting(unsigned position) const { return reachMeeting_.contains(blocks_[position]); }

  bool isEnteredFrom(unsigned position, const llvm::Loop& loop) const {
    return any_of(predecessors(blocks_[position]), [&](auto* from) { return loop.contains(from); });
  }

  const llvm::Loop* loopOf(unsigned position) const { return loops_.getLoopFor(blocks_[position]); }
  bool isHeader(unsigned position) const { return loops_.isLoopHeader(blocks_[position]); }

 private:
  void findMeetings(llvm::Function& function);

  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::SmallVector<llvm::BasicBlock*> blocks_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> positions_;
  llvm::SmallVector<unsigned> ends_;
  llvm::DenseSet<const llvm::BasicBlock*> reachMeeting_;
};

// A suspension, or a warp operation whose members might not all be active.
bool isMeeting(const llvm::Instruction& instruction);

}  // namespace hostwarp::compiler
