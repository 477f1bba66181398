#include "compiler/device/library.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/nans.h"

asm(".pushsection .rodata\n"
    ".balign 16\n"
    "hostwarp_device_bitcode: .incbin \"" HOSTWARP_DEVICE_BITCODE
    "\"\n"
    "hostwarp_device_bitcode_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const char hostwarp_device_bitcode[],
    hostwarp_device_bitcode_end[];

namespace hostwarp::compiler {
namespace {

using namespace llvm;

bool mayBeInLibrary(const Function& function) {
  return function.isDeclaration() && !function.use_empty() && !function.isIntrinsic() &&
         !function.getName().starts_with("__hw_");
}

// Compilers call the device runtime by several names. The _ptsz forms are the same functions,
// because a block's default stream also serves as its threads' per-thread streams.
std::string nameInLibrary(StringRef name) {
  name.consume_back("_ptsz");
  return name.consume_front("__cudaCDP2") ? "cuda" + name.str() : name.str();
}

bool canAdapt(const FunctionType& declared, const FunctionType& defined, const DataLayout& layout) {
  const auto fits = [&](Type* a, Type* b) {
    // A bool is one bit in clang's code, and 32 in PTX.
    return a == b || (a->isIntegerTy(1) && b->isIntegerTy()) ||
           CastInst::isBitOrNoopPointerCastable(a, b, layout);
  };
  return declared.getNumParams() == defined.getNumParams() &&
         all_of(zip(declared.subtypes(), defined.subtypes()),
                [&](auto types) { return std::apply(fits, types); });
}

// Gives `function` the library's body. Pointers among its arguments and result are converted.
void define(Function& function, Function& original) {
  Module& module = *function.getParent();
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", &function));
  ValueToValueMapTy mapped;
  for (auto [formal, actual] : zip(original.args(), function.args()))
    mapped[&formal] = actual.getType()->isIntegerTy(1)
                          ? builder.CreateZExt(&actual, formal.getType())
                          : builder.CreateBitOrPointerCast(&actual, formal.getType());
  for (Instruction& instruction : instructions(original))
    if (const auto* call = dyn_cast<CallInst>(&instruction)) {
      const Function* callee = call->getCalledFunction();
      mapped[callee] =
          module.getOrInsertFunction(callee->getName(), callee->getFunctionType()).getCallee();
    }

  SmallVector<ReturnInst*> returns;
  CloneFunctionBodyInto(function, original, mapped, RF_NoModuleLevelChanges, returns);
  builder.CreateBr(cast<BasicBlock>(mapped[&original.getEntryBlock()]));
  for (ReturnInst* exit : returns)
    if (Value* result = exit->getReturnValue())
      exit->setOperand(0,
                       IRBuilder<>(exit).CreateBitOrPointerCast(result, function.getReturnType()));
  function.setLinkage(GlobalValue::InternalLinkage);
}

void replaceCalls(Function& function, Constant* result) {
  for (User* call : make_early_inc_range(function.users())) {
    call->replaceAllUsesWith(result);
    cast<CallInst>(call)->eraseFromParent();
  }
  function.eraseFromParent();
}

}  // namespace

void linkDeviceLibrary(Module& module, bool isChecked) {
  if (none_of(module, mayBeInLibrary)) return;
  const StringRef bitcode(hostwarp_device_bitcode,
                          hostwarp_device_bitcode_end - hostwarp_device_bitcode);
  const std::unique_ptr<Module> library =
      cantFail(getLazyBitcodeModule({bitcode, "device library"}, module.getContext()));
  // Callees are declared at the end of the module, so this loop meets them too.
  for (Function& function : module) {
    Function* original = mayBeInLibrary(function)
                             ? library->getFunction(nameInLibrary(function.getName()))
                             : nullptr;
    if (!original || original->isDeclaration() ||
        !canAdapt(*function.getFunctionType(), *original->getFunctionType(),
                  module.getDataLayout()))
      continue;
    cantFail(original->materialize());
    define(function, *original);
    acceptAnyNaN(function);
  }
  if (Function* question = module.getFunction("__hw_is_checked"))
    replaceCalls(*question, ConstantInt::getBool(module.getContext(), isChecked));
}

}  // namespace hostwarp::compiler
