#include "compiler/widen/debugger.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DIBuilder.h>

namespace hostwarp::compiler {

using namespace llvm;

void showFrame(Gang& gang, Value* frame) {
  LaneBuilder& builder = gang.builder;
  Value* address = builder.CreateExtractElement(gang.vectorOf(frame), builder.firstLane(gang.mask));
  builder.CreateStore(
      builder.CreatePtrAdd(gang.environment.ofLaunch(offsetof(abi::Launch, hostOffset)), address),
      gang.environment.shownFrame(), /*isVolatile=*/true);
}

void declareVariables(const KernelIr& kernel, LaneBuilder& builder, Environment& environment) {
  if (kernel.variables.empty()) return;
  Function& function = *builder.GetInsertBlock()->getParent();
  function.addFnAttr(Attribute::OptimizeNone);
  function.addFnAttr(Attribute::NoInline);

  Instruction* start = function.getEntryBlock().getTerminator();
  AllocaInst* hostOffset = builder.newVariable(builder.getInt64Ty());
  Value* value = environment.ofLaunch(offsetof(abi::Launch, hostOffset), builder.getInt64Ty());
  IRBuilder<>(start).CreateStore(value, hostOffset, /*isVolatile=*/true);

  DIBuilder debug(*function.getParent());
  DIType* offsetType = debug.createBasicType("long", 64, dwarf::DW_ATE_signed);
  for (const auto& [variable, location, offset] : kernel.variables) {
    debug.insertDeclare(
        environment.shownFrame(), variable,
        debug.createExpression({dwarf::DW_OP_deref, dwarf::DW_OP_plus_uconst, offset}), location,
        start->getIterator());
    // Declare hostOffset beside threadIdx: the debugger must add it to device pointers.
    if (variable->getName() != "threadIdx") continue;
    debug.insertDeclare(
        hostOffset,
        debug.createAutoVariable(variable->getScope(), "hostOffset", variable->getFile(),
                                 variable->getLine(), offsetType),
        debug.createExpression(), location, start->getIterator());
  }
}

}  // namespace hostwarp::compiler
