// Cuts a kernel at the points where a thread can suspend.
#pragma once

#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Function;
class Type;
}  // namespace llvm

namespace hostwarp::compiler {

// A function that runs a thread from a resume point until it suspends or exits. With more than
// one point it starts by asking which.
struct Region {
  llvm::Function* function;
  llvm::SmallVector<unsigned, 1> points;
};

struct Regions {
  llvm::SmallVector<Region> list;  // Each after one that leads to it; the first holds point 0.
  llvm::SmallVector<llvm::Type*> slots;  // What is saved for later regions.
  bool onlyBlockBarriers = true;
  bool yields = false;

  // There is a region for each point, or one for all.
  unsigned regionOf(unsigned point) const { return list.size() == 1 ? 0 : point; }
};

// Leaves the kernel as it is. Barriers and yields always suspend. With `parkWarpOperations`, a
// warp operation does too when a member is missing. Needs gatherComponents; the regions have
// closed loops.
Regions splitRegions(llvm::Function& kernel, bool parkWarpOperations);

}  // namespace hostwarp::compiler
