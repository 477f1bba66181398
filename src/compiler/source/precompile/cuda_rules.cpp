#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/ir/conventions.h"
#include "compiler/source/precompile/steps.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

bool isKernel(const Function& function) {
  return function.getCallingConv() == CallingConv::PTX_Kernel && !function.isDeclaration();
}

// __cluster_dims__ and __block_size__ arrive as annotations: {function, text, file, line,
// arguments}.
void readShapes(Module& module) {
  GlobalVariable* annotations = module.getGlobalVariable("llvm.global.annotations");
  if (!annotations) return;
  for (const Value* entry : annotations->getInitializer()->operand_values()) {
    const auto& fields = *cast<Constant>(entry);
    auto* kernel = dyn_cast<Function>(fields.getOperand(0)->stripPointerCasts());
    StringRef text;
    if (!kernel || !getConstantStringInfo(fields.getOperand(1), text)) continue;
    if (text != "hostwarp_cluster" && text != "hostwarp_block_size") continue;
    SmallVector<std::string> extents;
    if (const auto* arguments = dyn_cast<GlobalVariable>(fields.getOperand(4)->stripPointerCasts()))
      for (const Value* extent : arguments->getInitializer()->operand_values())
        extents.push_back(utostr(cast<ConstantInt>(extent)->getZExtValue()));
    kernel->addFnAttr(text == "hostwarp_cluster" ? kClusterAttribute : kBlockSizeAttribute,
                      join(extents, ","));
  }
  annotations->eraseFromParent();
}

// With -rdc, clang renames a static variable that the host uses. Device code that came before that
// use still has the old name.
void reuniteStaticVariables(Module& module) {
  for (GlobalVariable& variable : module.globals()) {
    const auto [oldName, suffix] = variable.getName().rsplit("__static__");
    GlobalVariable* old = suffix.empty() ? nullptr : module.getNamedGlobal(oldName);
    if (old && old->isDeclaration()) old->replaceAllUsesWith(&variable);
  }
}

void defineWarpSize(Module& module) {
  GlobalVariable* size = module.getNamedGlobal("warpSize");
  if (!size || !size->isDeclaration()) return;
  size->setInitializer(ConstantInt::get(size->getValueType(), abi::kWarpSize));
  size->setConstant(true);
  size->setExternallyInitialized(false);
  size->setLinkage(GlobalValue::InternalLinkage);
}

void mergeSharedVariables(Module& module, const SourceOptions& options) {
  GlobalVariable* dynamic = nullptr;
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (variable.getAddressSpace() != kSharedSpace) continue;
    // Other threads write it, so the optimiser must not reason from its initial value.
    variable.setExternallyInitialized(true);
    if (!variable.isDeclaration()) continue;

    // One with a size is an ordinary variable, of this unit or another.
    if (!module.getDataLayout().getTypeAllocSize(variable.getValueType()).isZero()) {
      if (!options.relocatable) variable.setInitializer(UndefValue::get(variable.getValueType()));
      continue;
    }

    // All unsized ones are dynamic shared memory, and start at the same address.
    if (!dynamic) {
      dynamic = new GlobalVariable(ArrayType::get(Type::getInt8Ty(module.getContext()), 0), false,
                                   GlobalValue::ExternalLinkage, nullptr, "__dynamic_shared",
                                   GlobalValue::NotThreadLocal, kSharedSpace);
      dynamic->setAlignment(Align(16));
    }
    dynamic->setAlignment(std::max(*dynamic->getAlign(), variable.getAlign().valueOrOne()));
    variable.replaceAllUsesWith(dynamic);
    variable.eraseFromParent();
  }
  if (dynamic) module.insertGlobalVariable(dynamic);
}

// Clang's header leaves `volatile` off its vector atomics, which would then be dropped as unused,
// and off __ldcg and its kin, which would be merged across stores.
void keepMemoryStatements(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    const auto* statement = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
    const StringRef text = statement ? statement->getAsmString() : "";
    if (!text.starts_with("atom.") && !text.starts_with("ld.global.c")) continue;
    call->setCalledOperand(InlineAsm::get(statement->getFunctionType(), statement->getAsmString(),
                                          statement->getConstraintString(), true));
    call->removeFnAttr(Attribute::Memory);
  }
}

bool mayOrderOtherThreads(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call) return isa<FenceInst>(instruction);
  if (const auto* statement = dyn_cast<InlineAsm>(call->getCalledOperand()))
    return statement->getConstraintString().contains("~{memory}");
  const Function* callee = call->getCalledFunction();
  return callee && callee->isTargetIntrinsic() &&
         callee->getMemoryEffects() == MemoryEffects::unknown();
}

// To LLVM, __restrict__ also says that no barrier makes other threads' writes appear.
void dropRestrictAroundBarriers(Module& module) {
  SetVector<Function*> synchronizing;
  for (Function& function : module)
    if (any_of(instructions(function), mayOrderOtherThreads)) synchronizing.insert(&function);
  for (size_t next = 0; next < synchronizing.size(); ++next) {
    Function* function = synchronizing[next];
    for (Argument& argument : function->args())
      if (argument.hasNoAliasAttr() && !argument.hasStructRetAttr()) {
        argument.removeAttr(Attribute::NoAlias);
        argument.addAttr(Attribute::get(argument.getContext(), kRestrictMark));
      }
    for (User* user : function->users())
      if (auto* call = dyn_cast<CallInst>(user)) synchronizing.insert(call->getFunction());
  }
}

// All threads share one parameter buffer. The optimiser removes the copies that are never written.
void copyAggregateParameters(Function& kernel) {
  IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
  for (Argument& parameter : kernel.args()) {
    if (!parameter.hasByValAttr()) continue;
    parameter.addAttr(Attribute::NoAlias);
    parameter.addAttr(Attribute::ReadOnly);
    if (kernel.getAttributes().hasParamAttr(parameter.getArgNo(), "nvvm.grid_constant")) continue;
    AllocaInst* copy = builder.CreateAlloca(parameter.getParamByValType());
    copy->setAlignment(parameter.getParamAlign().valueOrOne());
    parameter.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, copy->getAlign(), &parameter, copy->getAlign(),
                         *copy->getAllocationSize(kernel.getDataLayout()));
  }
}

}  // namespace

void adoptCudaRules(Module& module, const SourceOptions& options) {
  readShapes(module);
  reuniteStaticVariables(module);
  defineWarpSize(module);
  mergeSharedVariables(module, options);
  dropRestrictAroundBarriers(module);

  SmallVector<GlobalValue*> kernels;
  for (GlobalObject& global : module.global_objects()) global.setComdat(nullptr);
  module.getComdatSymbolTable().clear();
  for (Function& function : module) {
    keepMemoryStatements(function);
    if (isKernel(function)) {
      copyAggregateParameters(function);
      kernels.push_back(&function);
    } else if (!function.isDeclaration() && !options.relocatable) {
      function.setLinkage(GlobalValue::InternalLinkage);
    }
  }
  appendToCompilerUsed(module, kernels);
}

}  // namespace hostwarp::compiler
