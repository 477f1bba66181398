#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/conventions.h"
#include "compiler/ir/flushing.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/llvm_passes.h"
#include "compiler/ir/nans.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

bool isHint(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return intrinsic && intrinsic->getType()->isVoidTy() &&
         (intrinsic->isAssumeLikeIntrinsic() || intrinsic->getIntrinsicID() == Intrinsic::prefetch);
}

void normalizeInstruction(Instruction& instruction) {
  if (isa<FPMathOperator>(instruction)) {
    FastMathFlags flags;
    flags.setAllowContract(instruction.hasAllowContract());
    instruction.copyFastMathFlags(flags);
  }
  if (auto* call = dyn_cast<CallInst>(&instruction)) {
    call->setCallingConv(CallingConv::C);
    call->setTailCallKind(CallInst::TCK_None);
    call->setAttributes(call->getAttributes().removeFnAttributes(call->getContext()));
  }
  const LLVMContext& context = instruction.getContext();
  instruction.dropUnknownNonDebugMetadata(
      {context.getMDKindID(kArrayStartMark), context.getMDKindID(kAnyNaNMark),
       context.getMDKindID(kReadOnlyMark), context.getMDKindID(kFlushesMark),
       context.getMDKindID(kMayFlushMark), LLVMContext::MD_nontemporal});
}

void normalizeFunction(Function& function) {
  const bool isIndirectTarget = function.hasFnAttribute(kIndirectTargetMark);
  function.setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
  if (isIndirectTarget) function.addFnAttr(kIndirectTargetMark);
  // An access through null must fault, not vanish.
  function.addFnAttr(Attribute::NullPointerIsValid);
  function.addFnAttr("no-builtins");
  // Flipping the sign bit of an integer must not become arithmetic, which changes a NaN.
  function.addFnAttr(Attribute::NoImplicitFloat);
  function.setDoesNotThrow();
  function.setCallingConv(CallingConv::C);
  for (Instruction* instruction : instructionsOf(function)) {
    if (isHint(*instruction)) {
      instruction->eraseFromParent();
    } else {
      normalizeInstruction(*instruction);
    }
  }
  removeUnreachableBlocks(function);
  promoteRegisters(function);
}

}  // namespace

void normalize(KernelIr& kernel) {
  Module& module = *kernel.function.getParent();
  module.setTargetTriple(Triple());
  module.setDataLayout(kKernelDataLayout);
  describePrimitives(module);
  for (Function& function : module) {
    if (!function.isDeclaration()) normalizeFunction(function);
  }
}

}  // namespace hostwarp::compiler
