#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

#include "compiler/ir/nans.h"
#include "compiler/source/precompile/steps.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

// What --use_fast_math swaps for its approximate form.
constexpr StringRef kHaveFastForms[] = {"sinf",  "cosf",   "tanf", "sincosf", "logf",
                                        "log2f", "log10f", "expf", "exp10f",  "powf"};

// The C name of what a built-in such as __builtin_sin became, if a CPU has no instruction for it
// or the GPU's differs.
std::string mathFunctionOf(const Instruction& instruction, const Module& library) {
  const Type* type = instruction.getType();
  const char* suffix = type->isFloatTy() ? "f" : "";
  if (instruction.getOpcode() == Instruction::FRem) return std::string("fmod") + suffix;
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || !callee->isDeclaration()) return {};
  std::string name = callee->getName().str();
  if (callee->isIntrinsic()) {
    if (!type->isFloatTy() && !type->isDoubleTy()) return {};
    name = Intrinsic::getBaseName(callee->getIntrinsicID()).substr(strlen("llvm.")).str();
    if (name == "minnum" || name == "maxnum") return "f" + name.substr(0, 3) + suffix;
    name += suffix;
  }
  const Function* known = library.getFunction("__nv_" + name);
  return known && known->getFunctionType() == call->getFunctionType() ? name : std::string();
}

void callLibraryForBuiltins(Function& function, const Module& library) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    const std::string name = mathFunctionOf(instruction, library);
    if (name.empty()) continue;
    const auto* call = dyn_cast<CallInst>(&instruction);
    const SmallVector<Value*> arguments(call ? call->args() : instruction.operands());
    const auto types =
        to_vector(map_range(arguments, [](Value* value) { return value->getType(); }));
    const FunctionCallee callee = function.getParent()->getOrInsertFunction(
        "__nv_" + name, FunctionType::get(instruction.getType(), types, false));
    instruction.replaceAllUsesWith(IRBuilder<>(&instruction).CreateCall(callee, arguments));
    instruction.eraseFromParent();
  }
}

void useFastForms(Module& module) {
  for (const StringRef name : kHaveFastForms) {
    if (Function* exact = module.getFunction(("__nv_" + name).str())) {
      exact->replaceAllUsesWith(
          module.getOrInsertFunction(("__nv_fast_" + name).str(), exact->getFunctionType())
              .getCallee());
      exact->eraseFromParent();
    }
  }
}

void adopt(Module& module, const StringSet<>& linkedNames) {
  for (const StringRef name : linkedNames.keys()) {
    GlobalValue* linked = module.getNamedValue(name);
    linked->setLinkage(GlobalValue::InternalLinkage);
    if (auto* function = dyn_cast<Function>(linked)) {
      function->addFnAttr(Attribute::AlwaysInline);
      if (any_of(make_pointer_range(instructions(*function)), isArithmeticMark))
        acceptAnyNaN(*function);
      for (Instruction& instruction : instructions(*function))
        if (isa<FPMathOperator>(instruction)) instruction.setHasApproxFunc(true);
    }
  }
}

}  // namespace

Error linkMath(Module& module, MemoryBufferRef library, const SourceOptions& options) {
  auto math = getLazyBitcodeModule(library, module.getContext());
  if (!math) return math.takeError();
  for (Function& function : module) callLibraryForBuiltins(function, **math);
  if (options.fastMath) useFastForms(module);
  if (Linker::linkModules(module, std::move(*math), Linker::LinkOnlyNeeded, adopt))
    return createStringError("the device math library cannot be linked");
  return Error::success();
}

}  // namespace hostwarp::compiler
