// Finds loops in which a block walks through memory, a tile at a time. If each warp ran such a loop
// to its end, it would read a few cache lines here and a few there. A barrier makes the warps take
// turns, and read whole tiles.
#pragma once

#include "compiler/analysis/divergence.h"

namespace hostwarp::compiler {

class StreamingLoops {
 public:
  // Must be made before the function is split into regions.
  explicit StreamingLoops(llvm::Function& function);

  // Returns whether it added any. The caller must find out whether all threads reach them.
  bool addBarriers(const Regions& regions, const BlockOrders& orders, unsigned threads);
  void removeBarriers();

 private:
  llvm::SmallVector<llvm::BasicBlock*> headers_;
  llvm::SmallVector<llvm::Instruction*> barriers_;
};

}  // namespace hostwarp::compiler
