#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/check/passes.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"
#include "compiler/passes/passes.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

constexpr Align kDynamicSharedAlignment = Align::Constant<16>();

bool isAddressUse(const Use& use) {
  const auto* call = dyn_cast<CallInst>(use.getUser());
  return isa<Instruction>(use.getUser()) && !(call && call->isCallee(&use));
}

void placeSharedVariables(KernelIr& kernel, IRBuilder<>& builder) {
  const DataLayout& layout = kernel.function.getDataLayout();
  Value* blockStart = builder.getInt32(0);
  if (kernel.variant.clustered) {
    blockStart =
        builder.CreateShl(callPrimitive(builder, Primitive::ClusterRank, builder.getInt32Ty()),
                          abi::kClusterRankShift);
  }
  const auto place = [&](GlobalVariable& variable, uint32_t offset) {
    Value* address = builder.CreateAdd(blockStart, builder.getInt32(offset));
    address = anchorSharedArray(kernel, builder, variable, offset, address);
    variable.replaceUsesWithIf(builder.CreateIntToPtr(address, variable.getType()), isAddressUse);
  };

  SmallVector<GlobalVariable*> dynamic;
  Align dynamicAlignment = kDynamicSharedAlignment;
  for (GlobalVariable& variable : kernel.function.getParent()->globals()) {
    if (variable.getAddressSpace() != kSharedSpace || variable.use_empty()) continue;
    const uint64_t bytes = layout.getTypeAllocSize(variable.getValueType());
    const Align alignment =
        layout.getValueOrABITypeAlignment(variable.getAlign(), variable.getValueType());
    kernel.sharedGranule =
        std::clamp<uint64_t>(alignment.value(), kernel.sharedGranule, abi::kReservedSharedBytes);
    if (bytes == 0) {
      dynamic.push_back(&variable);
      dynamicAlignment = std::max(dynamicAlignment, alignment);
      continue;
    }
    kernel.sharedBytes = alignTo(kernel.sharedBytes, alignment);
    place(variable, kernel.sharedBytes);
    kernel.sharedBytes += bytes;
  }
  for (CallInst* call : callsTo(kernel.function, Primitive::StaticSharedBytes)) {
    call->replaceAllUsesWith(builder.getInt32(kernel.sharedBytes - abi::kReservedSharedBytes));
  }
  kernel.sharedBytes = alignTo(kernel.sharedBytes, dynamicAlignment);
  for (GlobalVariable* variable : dynamic) place(*variable, kernel.sharedBytes);
}

}  // namespace

void bindSymbols(KernelIr& kernel) {
  Module& module = *kernel.function.getParent();
  SmallVector<Constant*> globals;
  for (GlobalObject& global : module.global_objects()) {
    auto* table = dyn_cast<GlobalVariable>(&global);
    const bool isTable =
        table && table->hasInitializer() && table->getAddressSpace() != kSharedSpace;
    if (!isTable) globals.push_back(&global);
  }
  convertUsersOfConstantsToInstructions(globals, &kernel.function);

  IRBuilder<> builder(module.getContext());
  builder.SetInsertPointPastAllocas(&kernel.function);
  placeSharedVariables(kernel, builder);
  for (Constant* global : globals) {
    if (none_of(global->uses(), isAddressUse)) continue;
    CallInst* address = callPrimitive(builder, Primitive::Symbol, builder.getPtrTy(),
                                      builder.getInt32(kernel.symbols.size()));
    if (auto* variable = dyn_cast<GlobalVariable>(global); variable && variable->getAlign()) {
      address->addRetAttr(Attribute::getWithAlignment(module.getContext(), *variable->getAlign()));
    }
    kernel.symbols.push_back(global->getName().str());
    global->replaceUsesWithIf(builder.CreateAddrSpaceCast(address, global->getType()),
                              isAddressUse);
  }
}

}  // namespace hostwarp::compiler
