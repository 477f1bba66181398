#include "compiler/ir/llvm_passes.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/LastRunTrackingAnalysis.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/DCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>
#include <llvm/Transforms/Utils/Mem2Reg.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/kernel_ir.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// Registers only the analyses that our passes ask for: PassBuilder would link in all of LLVM.
class LlvmPassRunner {
 public:
  explicit LlvmPassRunner(TargetMachine* machine = nullptr) {
    add<AssumptionAnalysis, BasicAA, BlockFrequencyAnalysis, BranchProbabilityAnalysis,
        CycleAnalysis, DominatorTreeAnalysis, LastRunTrackingAnalysis, LazyValueAnalysis,
        LoopAnalysis, MemorySSAAnalysis, OptimizationRemarkEmitterAnalysis,
        PassInstrumentationAnalysis, PostDominatorTreeAnalysis, ScalarEvolutionAnalysis,
        TargetLibraryAnalysis>();
    functions_.registerPass(
        [&] { return machine ? machine->getTargetIRAnalysis() : TargetIRAnalysis(); });
    functions_.registerPass([&] {
      AAManager aliases;
      // No alias analysis before widening: a store that cannot alias within one thread may still
      // write what another lane accesses.
      if (machine) aliases.registerFunctionAnalysis<BasicAA>();
      return aliases;
    });
    functions_.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(modules_); });
    functions_.registerPass([&] { return LoopAnalysisManagerFunctionProxy(loops_); });
    loops_.registerPass([&] { return FunctionAnalysisManagerLoopProxy(functions_); });
    loops_.registerPass([] { return PassInstrumentationAnalysis(); });
  }

  template <class... Passes>
  void run(Function& function, Passes&&... passes) {
    FunctionPassManager manager;
    (manager.addPass(std::forward<Passes>(passes)), ...);
    manager.run(function, functions_);
  }

 private:
  template <class... Analyses>
  void add() {
    (functions_.registerPass([] { return Analyses(); }), ...);
  }

  ModuleAnalysisManager modules_;
  LoopAnalysisManager loops_;
  FunctionAnalysisManager functions_;
};

// FixIrreducible loses phi inputs when it redirects one of a block's two edges into a cycle.
struct SplitEdgesIfIrreducible : PassInfoMixin<SplitEdgesIfIrreducible> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) {
    ReversePostOrderTraversal<const Function*> order(&function);
    const bool splits = containsIrreducibleCFG<const BasicBlock*>(
                            order, analyses.getResult<LoopAnalysis>(function)) &&
                        SplitAllCriticalEdges(function) > 0;
    return splits ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

InstCombinePass combineOnce() {
  return InstCombinePass(InstCombineOptions().setVerifyFixpoint(false));
}

// For each variable, PromotePass walks all that its stores dominate. SSAUpdater is slower as a
// rule, but walks only where the variable is live.
void promoteOneByOne(Function& function) {
  for (AllocaInst* variable : instructionsOf<AllocaInst>(function)) {
    SmallVector<Instruction*> accesses;
    for (User* user : variable->users()) {
      const Access access(*cast<Instruction>(user));
      if (access && access.type == variable->getAllocatedType())
        accesses.push_back(access.instruction);
    }
    if (accesses.empty() || !variable->hasNUses(accesses.size()) || !isAllocaPromotable(variable) ||
        variable->isUsedByMetadata())
      continue;
    SSAUpdater updater;
    LoadAndStorePromoter(accesses, updater).run(accesses);
    variable->eraseFromParent();
  }
}

}  // namespace

void promoteRegisters(Function& function) {
  constexpr size_t kManyBlocks = 1000;
  if (function.size() > kManyBlocks) promoteOneByOne(function);
  LlvmPassRunner().run(function, PromotePass(), SROAPass(SROAOptions::ModifyCFG));
}

void scalarizeVectors(Function& function) { LlvmPassRunner().run(function, ScalarizerPass()); }

void removeDeadCode(Function& function) { LlvmPassRunner().run(function, DCEPass()); }

void removeDeadCycles(Function& function) { LlvmPassRunner().run(function, ADCEPass()); }

void optimize(KernelIr& kernel) {
  constexpr unsigned kGenericSpace = 0;
  LlvmPassRunner().run(kernel.function, EarlyCSEPass(), SimplifyCFGPass(),
                       InferAddressSpacesPass(kGenericSpace), combineOnce(),
                       SROAPass(SROAOptions::ModifyCFG), SimplifyCFGPass());
}

void tidy(KernelIr& kernel) { LlvmPassRunner().run(kernel.function, EarlyCSEPass(), ADCEPass()); }

void canonicalizeLoops(Function& function) {
  removeUnreachableBlocks(function);
  LlvmPassRunner().run(function, LowerSwitchPass(), SplitEdgesIfIrreducible(), FixIrreduciblePass(),
                       LoopSimplifyPass());
}

void closeLoops(Function& function) {
  canonicalizeLoops(function);
  LlvmPassRunner().run(function, LCSSAPass());
}

void tidyWide(Function& function) {
  LlvmPassRunner().run(function, PromotePass(), EarlyCSEPass(), ADCEPass(), SimplifyCFGPass());
}

void optimizeWide(Function& function, TargetMachine& machine) {
  LlvmPassRunner(&machine).run(
      function, PromotePass(), EarlyCSEPass(), ADCEPass(), SimplifyCFGPass(),
      createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), true), EarlyCSEPass());
  // Instruction selection splits a gather's pointers into a base and narrow indices only if the GEP
  // is in the same block, so undo any hoisting.
  for (IntrinsicInst* call : instructionsOf<IntrinsicInst>(function)) {
    if (call->getIntrinsicID() != Intrinsic::masked_gather) continue;
    auto* pointers = dyn_cast<GetElementPtrInst>(call->getArgOperand(0));
    if (!pointers || pointers->getParent() == call->getParent()) continue;
    call->setArgOperand(0, IRBuilder<>(call).Insert(pointers->clone()));
    if (pointers->use_empty()) pointers->eraseFromParent();
  }
}

}  // namespace hostwarp::compiler
