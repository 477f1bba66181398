// Cuts a kernel at the points where a thread can suspend.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/ValueHandle.h>

namespace llvm {
class Function;
class Instruction;
class Type;
}  // namespace llvm

namespace hostwarp::compiler {

// A function that runs a thread from a resume point until it suspends or exits. With more than one
// point it starts with a switch on the resume point.
struct Region {
  llvm::Function* function;
  llvm::SmallVector<unsigned, 1> points;
  // The block at which each point resumes, or null if that is not known.
  llvm::SmallVector<llvm::WeakTrackingVH, 1> resumes;
};

struct Regions {
  llvm::SmallVector<Region> list;        // Each follows a predecessor; the first holds point 0.
  llvm::SmallVector<llvm::Type*> slots;  // What is saved for later regions.
  bool onlyBlockBarriers = true;
  bool yields = false;

  // There is a region for each point, or one for all.
  unsigned regionOf(unsigned point) const { return list.size() == 1 ? 0 : point; }
};

// A kernel's warp operations have numbers, which their copies in regions keep.
using WarpOperations = llvm::DenseSet<unsigned>;
unsigned numberOfWarpOperation(const llvm::Instruction& copy);

// Leaves the kernel as it is. Barriers and yields always suspend. A warp operation does too when a
// member is missing, if it is in `parked` or `parkWarpOperations` is set. Needs gatherComponents;
// the regions are in LCSSA form.
Regions splitRegions(llvm::Function& kernel, bool parkWarpOperations,
                     const WarpOperations& parked = WarpOperations());

}  // namespace hostwarp::compiler
