#include "compiler/codegen/pieces.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// Returns the blocks that it has made.
SmallVector<BasicBlock*> cutBlocks(Function& function, size_t longest) {
  SmallVector<BasicBlock*> made;
  for (BasicBlock* block : to_vector(make_pointer_range(function))) {
    SmallVector<Instruction*> cuts;
    size_t length = 0;
    for (Instruction& instruction : *block) {
      if (isa<PHINode, AllocaInst>(instruction)) {
        cuts.clear();  // These must stay in the first part.
      } else if (++length % longest == 0) {
        cuts.push_back(&instruction);
      }
    }
    for (Instruction* cut : reverse(cuts)) made.push_back(block->splitBasicBlock(cut));
  }
  return made;
}

// Runs of blocks, in reverse post-order, that are entered only at their first.
class PieceFinder {
 public:
  explicit PieceFinder(Function& function) {
    for (BasicBlock* block : ReversePostOrderTraversal(&function)) {
      positions_[block] = blocks_.size();
      blocks_.push_back(block);
      sizes_.push_back(block->size());
    }
  }

  SmallVector<ArrayRef<BasicBlock*>> find(size_t size) const {
    SmallVector<ArrayRef<BasicBlock*>> pieces;
    for (size_t first = 1; first < blocks_.size();) {
      const size_t count = longestFrom(first, size);
      if (count > 0) pieces.push_back(ArrayRef(blocks_).slice(first, count));
      first += std::max<size_t>(count, 1);
    }
    return pieces;
  }

 private:
  // In blocks; 0 if it would be too small to be worth a call.
  size_t longestFrom(size_t first, size_t size) const {
    size_t count = 0, instructions = 0, lastSource = first;
    for (size_t last = first; last < blocks_.size(); ++last) {
      instructions += sizes_[last];
      if (instructions > size || isa<ReturnInst>(blocks_[last]->getTerminator())) break;
      for (const BasicBlock* source : predecessors(blocks_[last])) {
        if (last == first) break;
        if (positions_.lookup(source) < first) return count;
        lastSource = std::max(lastSource, positions_.lookup(source));
      }
      if (lastSource <= last && instructions >= size / 3) count = last - first + 1;
    }
    return count;
  }

  SmallVector<BasicBlock*> blocks_;
  SmallVector<size_t> sizes_;
  DenseMap<const BasicBlock*, size_t> positions_;
};

}  // namespace

// Taking a block's address stops LLVM from merging it back into its predecessor.
void cutLongBlocks(Function& function, size_t longest) {
  for (BasicBlock* block : cutBlocks(function, longest)) BlockAddress::get(block);
}

void outlinePieces(Function& function, size_t size) {
  cutBlocks(function, size / 3);
  const PieceFinder finder(function);
  const CodeExtractorAnalysisCache analyses(function);
  for (const ArrayRef<BasicBlock*> piece : finder.find(size))
    CodeExtractor(piece).extractCodeRegion(analyses);
}

}  // namespace hostwarp::compiler
