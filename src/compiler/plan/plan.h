// Chooses how a kernel will run: at what width, and with which engine.
#pragma once

#include <memory>

#include <llvm/ADT/BitVector.h>

#include "compiler/analysis/divergence.h"
#include "compiler/ir/kernel_ir.h"
#include "compiler/plan/recipe.h"

namespace hostwarp::compiler {

struct KernelPlan {
  Regions regions;
  BlockOrders orders;
  std::unique_ptr<Divergence> divergence;
  std::string reason;                      // Why that width.
  llvm::SmallVector<abi::Stride> strides;  // Parameters whose values, if known, may avoid gathers.
  Prospects prospects;

  // All threads that have not exited reach the same barriers, and wait for nothing else. The code
  // then loops over the gangs of each region itself. Otherwise the engine runs it in steps.
  bool isLockstep = false;
  llvm::BitVector isBlockWideSlot;  // Lockstep: one value serves all gangs.
  bool threadsExitEarly = false;    // Lockstep: before a barrier that others reach.
  bool needsWarpSlots = false;
  // Lockstep: a gang runs in all of a row of blocks before the next one starts. Blocks that are
  // tiles of an image then read a few long rows at a time, not many short ones.
  bool sweepsRows = false;

  GangGeometry geometry() const { return divergence->geometry(); }
  const char* engine() const {
    if (isLockstep) return "lockstep";
    return divergence->splitsGangs() ? "scheduled by lane" : "scheduled by warp";
  }
};

// Needs gatherComponents.
KernelPlan planKernel(KernelIr& kernel, unsigned vectorBits, const Recipe& recipe = {});

}  // namespace hostwarp::compiler
