#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

#include "compiler/ir/conventions.h"
#include "compiler/source/precompile/steps.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// The cost model for code whose threads will be the lanes of a vector.
class WarpCosts final : public TargetTransformInfoImplCRTPBase<WarpCosts> {
 public:
  explicit WarpCosts(const DataLayout& layout) : TargetTransformInfoImplCRTPBase(layout) {}

  // Keeps passes from duplicating code along branches, where lanes would fail to meet again.
  bool hasBranchDivergence(const Function*) const override { return true; }
  unsigned getFlatAddressSpace() const override { return kGenericSpace; }
  bool hasVolatileVariant(Instruction*, unsigned) const override { return true; }
  bool shouldBuildLookupTables() const override { return false; }
  // What is not inlined now is inlined at each cold start.
  unsigned getInliningThresholdMultiplier() const override { return 40; }

  // Short inner loops are unrolled a little, which spreads the cost of the loop's own tests.
  void getUnrollingPreferences(Loop* loop, ScalarEvolution&, TTI::UnrollingPreferences& preferences,
                               OptimizationRemarkEmitter*) const override {
    preferences.Partial = preferences.Runtime = loop->isInnermost();
    preferences.MaxCount = preferences.DefaultUnrollRuntimeCount = 4;
    preferences.PartialThreshold = 150;

    // Unrolling is worth much more where it can turn a local array into registers.
    constexpr unsigned kThresholdForArrays = 3000;
    for (const BasicBlock* block : loop->blocks())
      for (const Instruction& instruction : *block)
        if (isa<GetElementPtrInst>(instruction) && !loop->hasLoopInvariantOperands(&instruction) &&
            isa<AllocaInst>(getUnderlyingObject(&instruction)))
          preferences.Threshold = kThresholdForArrays;
  }
};

// A kernel's parameter cannot point to shared memory.
struct SharedAliases : AnalysisInfoMixin<SharedAliases> {
  struct Result : AAResultBase {
    static bool isShared(const Value* object) {
      return isa<GlobalVariable>(object) &&
             object->getType()->getPointerAddressSpace() == kSharedSpace;
    }
    static bool isParameter(const Value* object) {
      const auto* argument = dyn_cast<Argument>(object);
      return argument && argument->getParent()->getCallingConv() == CallingConv::PTX_Kernel;
    }
    static AliasResult alias(const MemoryLocation& left, const MemoryLocation& right, AAQueryInfo&,
                             const Instruction*) {
      const Value *a = getUnderlyingObject(left.Ptr), *b = getUnderlyingObject(right.Ptr);
      const bool apart = (isShared(a) && isParameter(b)) || (isShared(b) && isParameter(a));
      return apart ? AliasResult::NoAlias : AliasResult::MayAlias;
    }
    static bool invalidate(Function&, const PreservedAnalyses&,
                           FunctionAnalysisManager::Invalidator&) {
      return false;
    }
  };

  static Result run(Function&, FunctionAnalysisManager&) { return Result(); }
  static inline AnalysisKey Key;
};

void runPasses(Module& module, bool simplifyFirst, StringRef pipeline) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder;
  functions.registerPass([] {
    return TargetIRAnalysis([](const Function& function) {
      return TargetTransformInfo(std::make_unique<WarpCosts>(function.getDataLayout()));
    });
  });
  functions.registerPass([] { return SharedAliases(); });
  functions.registerPass([&] {
    AAManager aliases = builder.buildDefaultAAPipeline();
    aliases.registerFunctionAnalysis<SharedAliases>();
    return aliases;
  });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);

  ModulePassManager passes;
  if (simplifyFirst)
    passes =
        builder.buildModuleSimplificationPipeline(OptimizationLevel::O3, ThinOrFullLTOPhase::None);
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(module, modules);
}

}  // namespace

// LLVM's -O3 up to where it starts to vectorise and unroll for a CPU.
void optimize(Module& module, const SourceOptions& options) {
  runPasses(
      module, !options.debug,
      "always-inline,elim-avail-extern,function(lower-expect,lower-constant-intrinsics),globaldce");
}

void polish(Module& module, const SourceOptions& options) {
  if (options.debug) return;
  runPasses(module, false,
            "function(sroa,infer-address-spaces,instcombine<no-verify-fixpoint>,gvn,"
            "loop-mssa(licm))");
  // The attribute from defineOpenResults would also keep accesses from being merged.
  for (Function& function : module) function.removeFnAttr(Attribute::NoImplicitFloat);
  runPasses(module, false, "function(load-store-vectorizer)");
  for (Function& function : module) function.addFnAttr(Attribute::NoImplicitFloat);
  runPasses(module, false,
            "function(loop-unroll<O3>,early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg)");
}

}  // namespace hostwarp::compiler
