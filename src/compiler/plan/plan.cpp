// Choices of speed, among the plans that the rules allow. The runtime measures a guess against its
// rivals if the kernel runs for long, so a guess need only be good for kernels that do not.
#include "compiler/plan/plan.h"

#include <bit>
#include <map>

#include "compiler/analysis/per_thread.h"
#include "compiler/ir/primitives.h"
#include "compiler/plan/brevity.h"
#include "compiler/plan/cost.h"
#include "compiler/plan/plan_rules.h"
#include "compiler/plan/streaming_loops.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;
using abi::kWarpSize;

constexpr unsigned kShortestRow = 8;
constexpr unsigned kMostStreams = 16;  // That the hardware prefetcher can track.
constexpr unsigned kMostRegistersForValue = 8;
// A gang of several warps must gain this much, and stay this small, to be worth compiling.
constexpr double kLeastGainFromWidth = 1.1;
constexpr double kLargestWideCode = 2500;
// With more code than this, four registers for each value spill, and are slow to compile.
constexpr double kLargestCodeInManyRegisters = 700;
constexpr unsigned kMostValuesInManyRegisters = 5;
// A plan that the cost model rates this many times slower is not worth a trial.
constexpr double kLargestError = 4.5;
// Per thread of a block's row: the longest prefetch distance at which blocks count as adjacent. It
// allows for a few blocks of the largest elements.
constexpr uint64_t kMostBytesAheadInRow = 128;

struct CandidatePlan {
  std::unique_ptr<Divergence> divergence;
  Cost cost;

  unsigned width() const { return divergence->geometry().width; }
  unsigned row() const { return divergence->geometry().row; }
};

class Planner {
 public:
  Planner(KernelIr& kernel, unsigned vectorBits, const Recipe& recipe)
      : kernel_(kernel),
        rules_(kernel),
        recipe_(recipe),
        vectorBits_(vectorBits),
        lanesInRegister_(vectorBits / 32) {}

  KernelPlan run() {
    prospects_.isOptimized = recipe_.tier != Tier::Quick;
    if (kernel_.prefersOneLane) {
      rules_.split();
      return obey(rules_.allowsPartOfAWarp() ? 1 : rules_.warpWidth());
    }
    if (kernel_.variant.width) return obey(kernel_.variant.width);

    splitWithTurns();
    prospects_.mayNeedSeparateArrays =
        rules_.warpWidth() > 1 && rules_.allows(1) && rules_.partOfAWarpNeedsSeparateArrays();
    if (atWidth(rules_.warpWidth()).cost.scatters) strides_ = findStrides(kernel_.function);
    if (recipe_.tier == Tier::Quick) return finish(atWidth(quickestToBuild()), "soon built");
    const auto [chosen, reason] = recipe_.width && rules_.allows(recipe_.width)
                                      ? Choice(at(recipe_.width, recipe_.row), "on trial")
                                      : guessFastest();
    // Blocks that wait for each other cannot be timed separately.
    if (!rules_.plan().regions.yields && !rules_.plan().needsWarpSlots) findRivals(chosen);
    return finish(chosen, reason);
  }

 private:
  using Choice = std::pair<CandidatePlan&, const char*>;  // With the reason.

  KernelPlan obey(unsigned width) {
    return finish(atWidth(rules_.obey(width)), "as asked, as far as the kernel allows");
  }

  KernelPlan finish(CandidatePlan& chosen, const char* reason) {
    prospects_.plan = recipeFor(chosen);
    // In a loop or a transposition, a block's rows mostly share their cache lines.
    const bool suitsSweeps =
        !chosen.cost.scatters && !chosen.cost.loopsOverMemory && blocksContinueRows();
    const bool sweepsRows = maySweepRows() && suitsSweeps != recipe_.reverses(Technique::RowSweeps);
    KernelPlan plan = rules_.finish(std::move(chosen.divergence));
    plan.reason = reason;
    plan.sweepsRows = sweepsRows;
    plan.strides = strides_;
    plan.prospects = prospects_;
    return plan;
  }

  bool maySweepRows() const {
    return rules_.allowsRowSweeps() && rules_.threads() > kernel_.variant.block.x;
  }

  // Whether the next block along x works on the adjacent memory, rather than on rows further down.
  bool blocksContinueRows() const {
    const auto isNear = [&](const CallInst* prefetch) {
      const auto* bytes = dyn_cast<ConstantInt>(prefetch->getArgOperand(0));
      return bytes && bytes->getValue().abs().ule(kernel_.variant.block.x * kMostBytesAheadInRow);
    };
    const SmallVector<CallInst*> prefetches = callsTo(kernel_.function, Primitive::Prefetch);
    return !prefetches.empty() && all_of(prefetches, isNear);
  }

  // Splits into regions, with extra barriers that make the warps take turns in streaming loops. The
  // barriers are removed again unless all threads reach them.
  void splitWithTurns() {
    const KernelPlan& plan = rules_.plan();
    const auto movesAsOneBlock = [&] { return plan.isLockstep && !plan.threadsExitEarly; };
    StreamingLoops streaming(kernel_.function);
    rules_.split();
    if (recipe_.tier == Tier::Quick || !movesAsOneBlock() ||
        !streaming.addBarriers(plan.regions, plan.orders, rules_.threads()))
      return;
    rules_.split();
    if (movesAsOneBlock()) return;
    streaming.removeBarriers();
    rules_.split();
  }

  CandidatePlan& at(unsigned width, unsigned row) {
    CandidatePlan& candidate = candidates_[{width, row}];
    if (candidate.divergence) return candidate;
    candidate.divergence = rules_.analyze({width, row});
    candidate.cost = estimateCost(rules_.plan().orders, *candidate.divergence, vectorBits_);
    if (candidate.divergence->splitsGangs()) candidate.cost.cycles *= 2;
    return candidate;
  }

  // The longest row of a gang that never straddles two rows of the block.
  unsigned naturalRow(unsigned width) const {
    const abi::Dim3& block = kernel_.variant.block;
    if (block.x == 0 || block.x == rules_.threads()) return width;
    const unsigned row = 1U << std::countr_zero(block.x);
    return row < kShortestRow ? width : std::min(row, width);
  }

  // The candidate of this width whose row length has the best estimated cost.
  CandidatePlan& atWidth(unsigned width) {
    const unsigned natural = naturalRow(width);
    CandidatePlan* best = &at(width, natural);
    // Only with one row per gang can a value be proved uniform across the warp.
    if (rules_.hasWarpOperations() && at(width, width).cost.cycles <= best->cost.cycles)
      best = &at(width, width);
    if (natural <= kShortestRow * 2) return *best;
    // Indices are often derived from the warp's number or from half a warp.
    CandidatePlan& shorter = at(width, std::min(natural / 2, kWarpSize));
    return shorter.cost.cycles * kLeastGainFromWidth < best->cost.cycles ? shorter : *best;
  }

  // Scalar code is by far the quickest to compile, but runs slowly, and the runtime can replace it
  // only between blocks. So it is chosen only if threads are brief, or vector code is no faster.
  unsigned quickestToBuild() {
    const unsigned warp = rules_.warpWidth();
    if (!rules_.allows(1)) return warp;
    const bool isScalar =
        atWidth(1).cost.cycles < atWidth(warp).cost.cycles || threadsAreBrief(kernel_.function);
    return isScalar ? 1 : std::min(lanesInRegister_, warp);
  }

  Choice guessFastest() {
    const unsigned warpWidth = rules_.warpWidth();
    CandidatePlan& warp = atWidth(warpWidth);
    const auto narrowsTo = [&](unsigned width) {
      return width < warpWidth && rules_.allows(width);
    };
    if (narrowsTo(1) && atWidth(1).cost.cycles < warp.cost.cycles)
      return {atWidth(1), "its lanes mostly gather, or go their own ways"};
    if (warp.cost.walksRows && narrowsTo(kMostStreams))
      return {atWidth(kMostStreams), "memory serves only so many rows at once"};
    const bool spills = warp.cost.liveVectors > kMostValuesInManyRegisters;
    if (warp.cost.codeSize > kLargestCodeInManyRegisters * (spills ? 1 : 2) &&
        narrowsTo(2 * lanesInRegister_))
      return {atWidth(2 * lanesInRegister_), "a whole warp would not fit in the registers"};

    // Between barriers, a branch often leaves out whole warps, which a wider gang cannot skip.
    const bool skipsWarps = warp.cost.diverges && rules_.plan().regions.list.size() > 1;
    const unsigned widest = kMostRegistersForValue * lanesInRegister_ / (skipsWarps ? 2 : 1);
    CandidatePlan* best = &warp;
    for (unsigned width = 2 * kWarpSize; width <= widest && rules_.allows(width); width *= 2) {
      CandidatePlan& wider = atWidth(width);
      if (wider.cost.cycles * kLeastGainFromWidth >= best->cost.cycles ||
          wider.cost.codeSize > kLargestWideCode)
        break;
      best = &wider;
    }
    if (best != &warp) return {*best, "several warps at once hide latency"};
    return {warp, warpWidth == kWarpSize ? "one warp to a vector" : "the block is no larger"};
  }

  Recipe recipeFor(const CandidatePlan& candidate) const {
    return {.width = candidate.width(), .row = candidate.row(), .reversed = recipe_.reversed};
  }

  // Each rival differs from `chosen` in one choice. A rival that wins gets rivals of its own.
  void findRivals(const CandidatePlan& chosen) {
    const auto add = [&](const Recipe& rival) {
      if (prospects_.rivalCount < Prospects::kMostRivals)
        prospects_.rivals[prospects_.rivalCount++] = rival;
    };
    const auto consider = [&](const CandidatePlan& rival) {
      if (&rival != &chosen && rival.cost.cycles < chosen.cost.cycles * kLargestError)
        add(recipeFor(rival));
    };
    if (rules_.allows(1) && chosen.width() > 1) {
      // The model cannot know how many lanes idle in a loop with data-dependent branches.
      chosen.cost.hasUnevenLoop ? add(recipeFor(atWidth(1))) : consider(atWidth(1));
    }
    const unsigned near = chosen.width() == 1 ? rules_.warpWidth() : chosen.width();
    for (const unsigned width : {near, near / 2, near * 2}) {
      if (width >= lanesInRegister_ && width <= kMostRegistersForValue * lanesInRegister_ &&
          width != chosen.width() && rules_.allows(width))
        consider(atWidth(width));
    }
    const auto calls = [&](Primitive primitive) {
      return !callsTo(kernel_.function, primitive).empty();
    };
    if (calls(Primitive::Prefetch)) add(recipeFor(chosen).reversing(Technique::Prefetching));
    if (calls(Primitive::IsFirstLane) && chosen.width() > 1) {
      add(recipeFor(atWidth(std::min(chosen.width(), rules_.warpWidth())))
              .reversing(Technique::SerialRarePaths));
    }
    if (kernel_.streamsStores && chosen.cost.loopsOverMemory)
      add(recipeFor(chosen).reversing(Technique::StreamingStores));
    if (maySweepRows()) add(recipeFor(chosen).reversing(Technique::RowSweeps));
    consider(at(chosen.width(), naturalRow(chosen.width())));
  }

  KernelIr& kernel_;
  PlanRules rules_;
  Recipe recipe_;
  unsigned vectorBits_;
  unsigned lanesInRegister_;
  std::map<std::pair<unsigned, unsigned>, CandidatePlan> candidates_;  // By width and row.
  SmallVector<abi::Stride> strides_;
  Prospects prospects_;
};

}  // namespace

KernelPlan planKernel(KernelIr& kernel, unsigned vectorBits, const Recipe& recipe) {
  return Planner(kernel, vectorBits, recipe).run();
}

}  // namespace hostwarp::compiler
