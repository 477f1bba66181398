#include "compiler/back_end.h"

#include <cstdlib>

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/check/passes.h"
#include "compiler/debug/variables.h"
#include "compiler/pipeline.h"
#include "compiler/widen/verify_defined.h"
#include "compiler/widen/widen.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// In instructions of vector code. A checked kernel spends its time in the checker, and is several
// times the size.
constexpr unsigned kLargestAffordableCode = 40'000;
constexpr unsigned kLargestCheckedCode = 5000;
// In instructions of one thread.
constexpr unsigned kLargestWholeKernel = 10'000;

constexpr Pass kScalarPipeline[] = {
    {"pin-variables", pinVariables},
    {"keep-marked-accesses", keepMarkedAccesses},
    {"normalize", normalize},
    {"restore-addresses", restoreAddresses},
    // Before the optimiser can choose values for them.
    {"unset-variables", unsetSmallVariables},
    // From here on there is one function, so every analysis sees the whole kernel.
    {"resolve-indirect-calls", resolveIndirectCalls},
    // While the device library's functions are still calls.
    {"choose-flushing", chooseFlushing},
    {"limit-recursion", limitRecursion},
    {"inline-calls", inlineCalls},
    {"peel-recursion", peelRecursion},
    {"merge-subroutines", mergeSubroutines},
    {"gather-variables", gatherVariables},
    // Before anything moves: what fuses must not depend on our optimisations.
    {"contract", contract},
    {"flush-subnormals", flushSubnormals},
    {"bind-symbols", bindSymbols},
    {"check-address-spaces", checkAddressSpaces},
    {"anchor-local-arrays", anchorLocalArrays},
    // While waits are still there, and before the optimiser moves arithmetic past them.
    {"check-pending-sums", checkPendingSums},
    {"defer-asynchrony", deferAsynchrony},
    // Before the optimiser, which then sees plain loads and stores.
    {"lower-asynchrony", lowerAsynchrony},
    // Before the variant is folded in, on which its effect must not depend.
    {"fold-shuffles", foldShuffles},
    {"specialize", specialize},
    {"optimize", optimize},
    {"flatten", flatten},
    {"canonicalize-nans", canonicalizeNaNs},
    {"lower-pointers", lowerPointers},
    {"fit-shared-memory", fitSharedMemory},
    {"instrument", instrument},
    {"lower-arithmetic", lowerArithmetic},
    {"lay-out-locals", layOutLocals},
    {"own-local-pointers", ownLocalPointers},
    // No later pass may reason from the branches that lead to an instruction.
    {"remove-poison", removePoison},
    {"tidy", tidy},
    {"select-short-branches", selectShortBranches},
    {"separate-inductions", separateInductions},
    {"narrow-indices", narrowIndices},
    {"separate-offsets", separateOffsets},
    {"check-alignment", checkAlignment},
    {"finish-instrumenting", finishInstrumenting},
    {"insert-prefetches", insertPrefetches},
    {"insert-yields", insertYields},
    // Afterwards, or each of its calls would count as a poll.
    {"insert-interference", insertInterference},
    // After all that calls the engine.
    {"mark-streaming-stores", markStreamingStores},
    {"show-frames", showFrames},
    {"merge-products", mergeProducts},
    {"fuse-tile-accesses", fuseTileAccesses},
    {"place-tiles", placeTiles},
    {"gather-components", gatherComponents},
    {"serialize-rare-paths", serializeRarePaths},
};

// HOSTWARP_DUMP names a step after which to print the IR, or is "all".
void dump(StringRef step, const Function& function) {
  static const StringRef wanted = std::getenv("HOSTWARP_DUMP");
  if (wanted != step && wanted != "all") return;
  errs() << "; after " << step << '\n' << function;
  verifyFunction(function, &errs());
}

bool omits(const Recipe& recipe, const Pass& pass) {
  const bool isQuick = recipe.tier == Tier::Quick;
  return (pass.run == insertPrefetches && (isQuick || recipe.reverses(Technique::Prefetching))) ||
         (pass.run == markStreamingStores &&
          (isQuick || recipe.reverses(Technique::StreamingStores))) ||
         (pass.run == serializeRarePaths && recipe.reverses(Technique::SerialRarePaths));
}

Expected<Plan> lower(Kernel& kernel, const Target& target, const Recipe& recipe = {});

// A debugger shows one thread at a time, if the kernel cannot tell. Variables that are kept in
// memory for it would hide that, so a copy without them is asked.
Error narrowForDebugger(Kernel& kernel, const Target& target) {
  ValueToValueMapTy copies;
  const std::unique_ptr<Module> module = CloneModule(*kernel.function.getParent(), copies);
  StripDebugInfo(*module);
  Kernel copy{*cast<Function>(copies[&kernel.function]), kernel.variant};
  copy.prefersOneLane = true;
  Expected<Plan> plan = lower(copy, target);
  if (!plan) return plan.takeError();
  kernel.variant.width = plan->geometry().width;
  kernel.needsSeparateArrays = copy.needsSeparateArrays;
  return Error::success();
}

Expected<Plan> lower(Kernel& kernel, const Target& target, const Recipe& recipe) {
  dump("front-end", kernel.function);
  if (isForDebugger(kernel) && kernel.variant.width == 0) {
    if (Error error = narrowForDebugger(kernel, target)) return error;
  }
  for (const Pass& pass : kScalarPipeline) {
    if (omits(recipe, pass)) continue;
    pass.run(kernel);
    dump(pass.name, kernel.function);
  }
  if (Error error = checkSupported(kernel)) return error;
  Plan plan = planKernel(kernel, bitsOf(target.vectorUnit()), recipe);
  for (const Region& region : plan.regions.list) dump("split-regions", *region.function);
  return plan;
}

Summary summaryOf(const Plan& plan) { return {plan.geometry().width, plan.reason, plan.engine()}; }

}  // namespace

ArrayRef<Pass> scalarPipeline() { return kScalarPipeline; }

Expected<Summary> summarizeKernel(Function& function, const Options& options) {
  Expected<Target> target = Target::create(options.cpu);
  if (!target) return target.takeError();
  Kernel kernel{function, options.variant};
  Expected<Plan> plan = lower(kernel, *target);
  if (!plan) return plan.takeError();
  return summaryOf(*plan);
}

Expected<CompiledKernel> compileKernel(Function& function, const Options& options) {
  Expected<Target> target = Target::create(options.cpu);
  if (!target) return target.takeError();
  Kernel kernel{function, options.variant};
  kernel.sharedGranule = options.sharedGranule;
  kernel.counterCount = options.counterCount;
  kernel.coverageMap = options.coverageMap;
  const Recipe recipe = isForDebugger(kernel) ? Recipe() : options.recipe;
  Expected<Plan> plan = lower(kernel, *target, recipe);
  if (!plan) return plan.takeError();

  CompiledKernel compiled{summaryOf(*plan), plan->prospects};
  const bool isHuge =
      function.getInstructionCount() > kLargestWholeKernel && !isForDebugger(kernel);
  Function& wide = widen(kernel, std::move(*plan), target->vectorUnit());
  dump("widen", wide);
  // A mistake of ours must fail the kernel, not give a wrong answer.
  std::string problems;
  if (raw_string_ostream stream(problems); !verifyFunction(wide, &stream))
    problems = toString(verifyDefined(wide));
  if (!problems.empty())
    return createStringError("Hostwarp generated invalid code, which is a bug: " + problems);
  const unsigned size = wide.getInstructionCount();
  if (recipe.tier == Tier::Affordable && size > kLargestAffordableCode)
    compiled.prospects.isOptimized = false;
  if (!compiled.prospects.isOptimized)
    compiled.prospects.optimizingCosts = compiled.summary.width == 1 ? 6 : 3;  // As measured.
  const bool hurries = !compiled.prospects.isOptimized ||
                       (kernel.variant.checks == abi::Checks::All && size > kLargestCheckedCode);
  using enum Target::Effort;
  compiled.object = target->compile(wide, hurries ? Quick : (isHuge ? InPieces : Whole));
  return compiled;
}

}  // namespace hostwarp::compiler
