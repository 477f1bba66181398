#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/llvm_passes.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// A function this large is left as a subroutine if its copies would add up to this much.
constexpr unsigned kLargeFunction = 400;
constexpr unsigned kMostCopiedInstructions = 30'000;
// Each inlined copy has its own arrays, whereas calls would reuse the stack. So a function with
// kLargeArrays bytes of them is not inlined once such copies in its caller exceed kMostLocalBytes.
constexpr uint64_t kLargeArrays = 256;
constexpr uint64_t kMostLocalBytes = 16 << 10;

uint64_t localBytesOf(Function& function) {
  uint64_t bytes = 0;
  for (const Instruction& instruction : function.getEntryBlock()) {
    if (const auto* alloca = dyn_cast<AllocaInst>(&instruction); alloca && alloca->isStaticAlloca())
      bytes += *alloca->getAllocationSize(function.getDataLayout());
  }
  return bytes;
}

class Inliner {
 public:
  void inlineInto(Function& caller) {
    states_[&caller] = State::Open;
    SmallVector<CallInst*> calls;
    uint64_t copiedBytes = 0;
    for (CallInst* call : instructionsOf<CallInst>(caller)) {
      Function* callee = call->getCalledFunction();
      if (!callee || callee->isDeclaration()) continue;
      if (!states_.contains(callee)) inlineInto(*callee);
      if (states_[callee] == State::Open) states_[callee] = State::Kept;
      if (states_[callee] != State::Inlined) continue;
      const uint64_t bytes = localBytesOf(*callee);
      if (bytes >= kLargeArrays &&
          std::exchange(copiedBytes, copiedBytes + bytes) > kMostLocalBytes) {
        states_[callee] = State::Kept;
      } else {
        calls.push_back(call);
      }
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

void inlineCalls(KernelIr& kernel) {
  Inliner inliner;
  inliner.inlineInto(kernel.function);
  for (Function& function : *kernel.function.getParent()) {
    if (&function != &kernel.function && !function.isDeclaration() && !inliner.keeps(function)) {
      function.deleteBody();
    }
  }
}

}  // namespace hostwarp::compiler
