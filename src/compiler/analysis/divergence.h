// Finds the shape of every value and where lanes can be waiting, together: a branch on a value
// that is not uniform leaves lanes waiting, and a phi that lanes reach at different times is not
// linear. The widener follows exactly the schedule that is assumed here.
#pragma once

#include <deque>

#include "compiler/analysis/block_order.h"
#include "compiler/analysis/shape.h"
#include "compiler/ir/regions.h"

namespace hostwarp::compiler {

// Positions in a BlockOrder, rising.
using Positions = llvm::SmallVector<unsigned, 4>;

struct BlockFlow {
  Positions waiting;         // The later blocks where lanes may be while this one runs.
  bool mixesLanes = false;   // Lanes may join others that already wait here.
  bool isDivergent = false;  // Its lanes may leave by both successors.
  // The earliest block known to run with exactly the same lanes. If that is this block, it may
  // have none, unless it is the entry or a loop's header.
  unsigned sameLanesAs = 0;
  bool keepsLanes = false;  // A header whose loop all lanes leave together.
  bool mayBeApart = false;  // Other lanes of the gang may be suspended meanwhile.
};

// The successors that get lanes, for each way that a block can end. Exits are left out.
llvm::SmallVector<Positions, 2> outcomesOf(const BlockOrder& order, unsigned position,
                                           bool isDivergent);

// The orders of a kernel's regions, which do not depend on the geometry.
using BlockOrders = std::deque<BlockOrder>;

class Divergence {
 public:
  Divergence(const Regions& regions, const BlockOrders& orders, GangGeometry geometry,
             bool forceSplit = false);

  GangGeometry geometry() const { return geometry_; }
  Shape shapeOf(const llvm::Value* value) const;
  Shape shapeOfSlot(unsigned slot) const { return slots_[slot]; }
  llvm::ArrayRef<BlockFlow> flowOf(unsigned region) const { return flows_[region]; }

  // Whether some lanes of a gang may suspend, or do a warp operation, while others are on their way
  // to one. From there on nothing that crosses a suspension is linear, since lanes regroup freely.
  // Code that they cannot reach, such as that of a pipeline's other warps, is unaffected.
  bool splitsGangs() const { return splitsGangs_; }
  // The warp operations that may have to wait for lanes that are suspended elsewhere.
  const WarpOperations& operationsApart() const { return operationsApart_; }

  void print(llvm::raw_ostream& stream, const BlockOrders& orders) const;

 private:
  class Sweep;

  GangGeometry geometry_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
  llvm::SmallVector<Shape> slots_;
  llvm::SmallVector<llvm::SmallVector<BlockFlow, 0>> flows_;
  bool splitsGangs_;
  llvm::DenseSet<unsigned> pointsApart_;  // Where part of a gang may resume.
  WarpOperations operationsApart_;
};

}  // namespace hostwarp::compiler
