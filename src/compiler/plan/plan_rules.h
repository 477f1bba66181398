// The plans that give a kernel's right results. Which of them is fastest is for plan.cpp to guess.
#pragma once

#include <optional>

#include "compiler/analysis/lane_traffic.h"
#include "compiler/plan/plan.h"

namespace hostwarp::compiler {

class PlanRules {
 public:
  explicit PlanRules(KernelIr& kernel);

  unsigned threads() const { return threads_; }      // 0 if not known.
  unsigned warpWidth() const { return warpWidth_; }  // The least that holds a whole warp.
  bool hasWarpOperations() const { return hasWarpOperations_; }

  // Cuts the kernel into regions, and finds the engine that they need. It must precede all that
  // follows, and be done again if the kernel changes. A gang narrower than a warp takes part in
  // warp operations only if it `parks` at them.
  void split(bool parks = false);
  const KernelPlan& plan() const { return plan_; }
  std::unique_ptr<Divergence> analyze(GangGeometry geometry) const;

  // Whether the kernel's results are those of whole warps. See docs/open-results.md.
  bool allows(unsigned width);
  bool allowsPartOfAWarp();
  // Whether that holds only for some launches; see abi::LoadedKernel::needsSeparateArrays.
  bool partOfAWarpNeedsSeparateArrays();
  // Whether the gangs of different blocks may take turns; see KernelPlan::sweepsRows.
  bool allowsRowSweeps() const;
  // Returns the nearest width to the user's request that can run at all, even if the lanes of a
  // warp then do not run together. Calls split().
  unsigned obey(unsigned width);

  // For a geometry whose width is allowed, or has been asked for.
  KernelPlan finish(std::unique_ptr<Divergence> divergence);

 private:
  bool suspends() const;
  void examineWholeBlock();

  KernelIr& kernel_;
  unsigned threads_;
  unsigned warpWidth_;
  bool hasWarpOperations_ = false;
  bool asksForLockstep_ = false;  // Even against HOSTWARP_WIDTH.
  bool showsOrderOfGangs_ = false;
  std::optional<LaneTraffic> traffic_;
  bool parks_ = false;
  WarpOperations parked_;  // The operations that park even if parks_ is false.
  KernelPlan plan_;
};

}  // namespace hostwarp::compiler
