#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>

#include "compiler/source/precompile/ptx_forms.h"
#include "compiler/source/precompile/steps.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

CallInst* emitPtx(IRBuilder<>& builder, const Twine& ptx, Type* result, ArrayRef<Value*> inputs,
                  MemoryEffects effects) {
  const unsigned outputs =
      result->isStructTy() ? result->getStructNumElements() : !result->isVoidTy();
  SmallVector<StringRef> constraints(outputs, "=r");
  constraints.append(inputs.size(), "r");
  const auto types = to_vector(map_range(inputs, [](Value* input) { return input->getType(); }));
  const bool isPure = effects.doesNotAccessMemory();
  CallInst* call = builder.CreateCall(InlineAsm::get(FunctionType::get(result, types, false),
                                                     ptx.str(), join(constraints, ","), !isPure),
                                      inputs);
  call->setMemoryEffects(effects);
  call->setDoesNotThrow();
  if (isPure) call->addFnAttr(Attribute::WillReturn);
  return call;
}

void replace(Instruction& old, Value* value) {
  old.replaceAllUsesWith(value);
  old.eraseFromParent();
}

void translateCall(CallInst& call, const std::string& ptx) {
  IRBuilder<> builder(&call);
  SmallVector<Value*> inputs(call.args());
  for (Value*& input : inputs)
    if (input->getType()->isPointerTy() &&
        input->getType()->getPointerAddressSpace() != kGenericSpace)
      input = builder.CreatePtrToInt(input, builder.getInt64Ty());
  CallInst* statement = emitPtx(builder, ptx, call.getType(), inputs, call.getMemoryEffects());
  if (call.isConvergent()) statement->setConvergent();
  replace(call, statement);
}

}  // namespace

void declareInstructionsPure(Module& module) {
  for (Function& function : module) {
    if (!function.isDeclaration() || function.isIntrinsic() || !ptxFormOf(function, false))
      continue;
    function.setDoesNotAccessMemory();
    function.setNotConvergent();
    for (const auto attribute :
         {Attribute::Speculatable, Attribute::WillReturn, Attribute::NoUnwind, Attribute::NoSync})
      function.addFnAttr(attribute);
    for (User* user : function.users())
      if (auto* call = dyn_cast<CallInst>(user)) call->setNotConvergent();
  }
}

Error translateToPtx(Module& module, const SourceOptions& options) {
  for (Function& function : make_early_inc_range(module)) {
    if (!function.isDeclaration() || function.use_empty()) continue;

    const std::optional<std::string> ptx = ptxFormOf(function, options.flushSubnormals);
    if (!ptx && function.isTargetIntrinsic())
      return createStringError("the intrinsic " + function.getName() +
                               " is not supported; write it as inline PTX");
    if (!ptx) continue;
    for (User* user : make_early_inc_range(function.users()))
      if (auto* call = dyn_cast<CallInst>(user)) translateCall(*call, *ptx);
    if (function.use_empty()) function.eraseFromParent();
  }
  return Error::success();
}

}  // namespace hostwarp::compiler
