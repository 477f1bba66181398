#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/instructions.h"
#include "compiler/passes/llvm_passes.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// A function this large is left as a subroutine if its copies would add up to this much.
constexpr unsigned kLargeFunction = 400;
constexpr unsigned kMostCopiedInstructions = 30'000;

class Inliner {
 public:
  void inlineInto(Function& caller) {
    states_[&caller] = State::Open;
    SmallVector<CallInst*> calls;
    for (CallInst* call : instructionsOf<CallInst>(caller)) {
      Function* callee = call->getCalledFunction();
      if (!callee || callee->isDeclaration()) continue;
      if (!states_.contains(callee)) inlineInto(*callee);
      if (states_[callee] == State::Open) states_[callee] = State::Kept;
      if (states_[callee] == State::Inlined) calls.push_back(call);
    }
    // Last to first, because inlining moves the rest of the block.
    for (CallInst* call : reverse(calls)) {
      InlineFunctionInfo info;
      InlineFunction(*call, info, false, nullptr, /*InsertLifetime=*/false);
    }
    removeUnreachableBlocks(caller);
    if (!calls.empty()) promoteRegisters(caller);

    if (states_[&caller] == State::Open) {
      const unsigned size = caller.getInstructionCount();
      const bool bloats = size > kLargeFunction && caller.getNumUses() > 1 &&
                          size * caller.getNumUses() > kMostCopiedInstructions;
      states_[&caller] = bloats ? State::Kept : State::Inlined;
    }
  }

  bool keeps(Function& function) const { return states_.lookup(&function) == State::Kept; }

 private:
  enum class State { Inlined, Open, Kept };
  DenseMap<Function*, State> states_;
};

}  // namespace

void inlineCalls(Kernel& kernel) {
  Inliner inliner;
  inliner.inlineInto(kernel.function);
  for (Function& function : *kernel.function.getParent()) {
    if (&function != &kernel.function && !function.isDeclaration() && !inliner.keeps(function)) {
      function.deleteBody();
    }
  }
}

}  // namespace hostwarp::compiler
