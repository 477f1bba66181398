#include "compiler/back_end.h"

#include <cstdlib>

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/check/passes.h"
#include "compiler/codegen/target.h"
#include "compiler/debug/variables.h"
#include "compiler/passes/passes.h"
#include "compiler/pipeline.h"
#include "compiler/widen/verify_defined.h"
#include "compiler/widen/widen.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// In instructions of vector code. Larger code gets quick code generation. The limit is lower for a
// checked kernel, which is several times the size and spends its time in the checker anyway.
constexpr unsigned kLargestAffordableCode = 40'000;
constexpr unsigned kLargestCheckedCode = 5000;
// In scalar instructions. A larger kernel is compiled as several functions.
constexpr unsigned kLargestWholeKernel = 10'000;

// The headers say what each pass does; the comments here say why it stands where it does.
constexpr Pass kScalarPipeline[] = {
    // These two come first because normalize promotes variables to registers and drops metadata.
    {"pin-variables", pinVariables},
    {"keep-marked-accesses", keepMarkedAccesses},
    {"normalize", normalize},
    // Follows addresses through SSA values, which normalize has just made.
    {"restore-addresses", restoreAddresses},
    // Before the optimiser can pick convenient values for variables that were never set.
    {"unset-variables", unsetSmallVariables},
    // Before the passes that walk the call graph, which follow only direct calls.
    {"resolve-indirect-calls", resolveIndirectCalls},
    // These two precede inlining: the first needs the marks on calls to the device library, and the
    // second the frames of the original functions.
    {"choose-flushing", chooseFlushing},
    {"limit-recursion", limitRecursion},
    // These three leave one function, so every later analysis sees the whole kernel.
    {"inline-calls", inlineCalls},
    {"peel-recursion", peelRecursion},
    {"merge-subroutines", mergeSubroutines},
    // After inlining, so that the callees' variables join the debugger's frame too.
    {"gather-variables", gatherVariables},
    // Before the optimiser: which operations fuse must not depend on our optimisations.
    {"contract", contract},
    // After contraction, or the flushing code would separate multiplies from their adds.
    {"flush-subnormals", flushSubnormals},
    {"bind-symbols", bindSymbols},
    // Looks for the casts of shared addresses, which bind-symbols has turned into instructions.
    {"check-address-spaces", checkAddressSpaces},
    // Before the optimiser folds away the offsets that mark where each array starts.
    {"anchor-local-arrays", anchorLocalArrays},
    // Before the next two remove the waits, and before the optimiser moves arithmetic past them.
    {"check-pending-sums", checkPendingSums},
    // Under --shuffle, takes the copies that lower-asynchrony would complete at once.
    {"defer-asynchrony", deferAsynchrony},
    // Before the optimiser, which then sees plain loads and stores.
    {"lower-asynchrony", lowerAsynchrony},
    // Before specialize makes more values constant: results must not depend on the variant.
    {"fold-shuffles", foldShuffles},
    // Before the optimiser, which propagates the constants and ranges.
    {"specialize", specialize},
    {"optimize", optimize},
    // After the optimiser, which can form vectors and block copies of its own.
    {"flatten", flatten},
    // After the optimiser too, which assumes that a NaN's bits do not matter.
    {"canonicalize-nans", canonicalizeNaNs},
    // The optimiser needed pointers to infer address spaces; the later analyses want integers.
    {"lower-pointers", lowerPointers},
    {"fit-shared-memory", fitSharedMemory},
    // Before lay-out-locals, while each local array is still an alloca with bounds of its own.
    {"instrument", instrument},
    // After the optimiser, which would undo these expansions.
    {"lower-arithmetic", lowerArithmetic},
    {"lay-out-locals", layOutLocals},
    {"own-local-pointers", ownLocalPointers},
    // Masked-off lanes execute instructions without having passed their guards, so no later pass
    // may reason from the branches that lead to an instruction.
    {"remove-poison", removePoison},
    {"tidy", tidy},
    // After tidy, so that dead code does not count towards the length of an arm.
    {"select-short-branches", selectShortBranches},
    // These three expose linear addresses to shape analysis. Each builds on the one before.
    {"separate-inductions", separateInductions},
    {"narrow-indices", narrowIndices},
    {"separate-offsets", separateOffsets},
    // Once addresses have their final form, so that equal terms share one test.
    {"check-alignment", checkAlignment},
    // Reports the tests that check-alignment has just added.
    {"finish-instrumenting", finishInstrumenting},
    // Reads each loop's step from the induction variables that were separated above.
    {"insert-prefetches", insertPrefetches},
    {"insert-yields", insertYields},
    // After insert-yields, which would take each of this pass's calls to the engine for a poll.
    {"insert-interference", insertInterference},
    // After every pass that adds calls to the engine, since such a call rules out streaming.
    {"mark-streaming-stores", markStreamingStores},
    // After insert-yields, because the debugger's frame must be set again after each yield.
    {"show-frames", showFrames},
    // The three tile passes come late, because fuse-tile-accesses hides loads and stores from every
    // pass that looks at accesses.
    {"merge-products", mergeProducts},
    {"fuse-tile-accesses", fuseTileAccesses},
    {"place-tiles", placeTiles},
    // After all optimisation, which could move the components apart again.
    {"gather-components", gatherComponents},
    // Passes each input of a path through one lane, so only scalars may cross between blocks.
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

Expected<KernelPlan> lower(KernelIr& kernel, const Target& target, const Recipe& recipe = {});

// Chooses a width of 1 for a debugger, if that leaves the results alone. Variables that are pinned
// in memory for the debugger would defeat the proof, so it is done on a copy without them.
Error narrowForDebugger(KernelIr& kernel, const Target& target) {
  ValueToValueMapTy copies;
  const std::unique_ptr<Module> module = CloneModule(*kernel.function.getParent(), copies);
  StripDebugInfo(*module);
  KernelIr copy{*cast<Function>(copies[&kernel.function]), kernel.variant};
  copy.prefersOneLane = true;
  Expected<KernelPlan> plan = lower(copy, target);
  if (!plan) return plan.takeError();
  kernel.variant.width = plan->geometry().width;
  kernel.needsSeparateArrays = copy.needsSeparateArrays;
  return Error::success();
}

Expected<KernelPlan> lower(KernelIr& kernel, const Target& target, const Recipe& recipe) {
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
  KernelPlan plan = planKernel(kernel, target.vectorUnit().bits, recipe);
  for (const Region& region : plan.regions.list) dump("split-regions", *region.function);
  return plan;
}

Summary summaryOf(const KernelPlan& plan) {
  return {plan.geometry().width, plan.reason, plan.engine()};
}

}  // namespace

ArrayRef<Pass> scalarPipeline() { return kScalarPipeline; }

Expected<Summary> summarizeKernel(Function& function, const CompileOptions& options) {
  Expected<Target> target = Target::create(options.cpu);
  if (!target) return target.takeError();
  KernelIr kernel{function, options.variant};
  Expected<KernelPlan> plan = lower(kernel, *target);
  if (!plan) return plan.takeError();
  return summaryOf(*plan);
}

Expected<CompiledKernel> compileKernel(Function& function, const CompileOptions& options) {
  Expected<Target> target = Target::create(options.cpu);
  if (!target) return target.takeError();
  KernelIr kernel{function, options.variant};
  kernel.sharedGranule = options.sharedGranule;
  kernel.counterCount = options.counterCount;
  kernel.coverageMap = options.coverageMap;
  const Recipe recipe = isForDebugger(kernel) ? Recipe() : options.recipe;
  Expected<KernelPlan> plan = lower(kernel, *target, recipe);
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
