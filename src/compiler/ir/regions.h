// A kernel, cut at the points where a thread can suspend. splitRegions makes them.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Metadata.h>
#include <llvm/IR/ValueHandle.h>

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
constexpr const char* kWarpOperationMark = "hw.operation";

inline unsigned numberOfWarpOperation(const llvm::Instruction& copy) {
  return llvm::mdconst::extract<llvm::ConstantInt>(
             copy.getMetadata(kWarpOperationMark)->getOperand(0))
      ->getZExtValue();
}

}  // namespace hostwarp::compiler
