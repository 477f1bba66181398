#include "compiler/debug/variables.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/instructions.h"
#include "compiler/ir/primitives.h"

namespace hostwarp::compiler {
namespace {

using namespace llvm;

SmallVector<DbgVariableRecord*> declarationsIn(Function& function) {
  SmallVector<DbgVariableRecord*> found;
  for (Instruction& instruction : instructions(function)) {
    for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
      if (record.isDbgDeclare() && record.getAddress()) found.push_back(&record);
    }
  }
  return found;
}

void show(IRBuilderBase& builder, Value* frame) {
  callPrimitive(builder, Primitive::ShowFrame, builder.getVoidTy(), frame);
}

// A kernel's struct parameter lies in the parameter buffer, so the debugger is shown a copy.
void declareCopy(DbgVariableRecord& record, Function& function) {
  const std::optional<uint64_t> bits = record.getVariable()->getSizeInBits();
  if (!bits || !record.getVariable()->isParameter() || !isa<Instruction>(record.getAddress()))
    return;
  IRBuilder<> builder(&function.getEntryBlock().front());
  AllocaInst* copy = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), *bits / 8));
  builder.SetInsertPoint(cast<Instruction>(record.getAddress())->getNextNode());
  builder.CreateMemCpy(copy, Align(1), record.getAddress(), Align(1), *bits / 8);
  record.replaceVariableLocationOp(record.getAddress(), copy);
}

// Gives each line an instruction that no optimisation removes, or moves a variable's value across.
void markLines(Function& function, Value* frame) {
  for (BasicBlock& block : function) {
    DebugLoc previous;
    for (Instruction& instruction : make_range(block.getFirstInsertionPt(), block.end())) {
      const DebugLoc& place = instruction.getDebugLoc();
      if (!place || place.getLine() == 0 || (previous && previous.getLine() == place.getLine()))
        continue;
      IRBuilder<> builder(&instruction);
      show(builder, frame);
      previous = place;
    }
  }
}

}  // namespace

bool isForDebugger(const KernelIr& kernel) {
  const DISubprogram* scope = kernel.function.getSubprogram();
  return scope && scope->getUnit()->getEmissionKind() == DICompileUnit::FullDebug &&
         kernel.variant.checks == abi::Checks::None;
}

void pinVariables(KernelIr& kernel) {
  if (!isForDebugger(kernel)) return;
  for (Function& function : *kernel.function.getParent()) {
    for (DbgVariableRecord* record : declarationsIn(function)) {
      if (&function == &kernel.function && !isa<AllocaInst>(record->getAddress())) {
        declareCopy(*record, function);
      }
      if (auto* alloca = dyn_cast<AllocaInst>(record->getAddress())) {
        IRBuilder<> builder(alloca->getParent()->getTerminator());
        show(builder, alloca);
      }
    }
  }
}

void gatherVariables(KernelIr& kernel) {
  if (!isForDebugger(kernel)) return;
  for (CallInst* pin : callsTo(kernel.function, Primitive::ShowFrame)) pin->eraseFromParent();

  MapVector<AllocaInst*, uint64_t> offsets;
  uint64_t bytes = 0;
  Align alignment;
  for (DbgVariableRecord* record : declarationsIn(kernel.function)) {
    if (auto* alloca = dyn_cast<AllocaInst>(record->getAddress())) {
      const auto [entry, isNew] = offsets.try_emplace(alloca, alignTo(bytes, alloca->getAlign()));
      if (isNew) bytes = entry->second + *alloca->getAllocationSize(alloca->getDataLayout());
      alignment = std::max(alignment, alloca->getAlign());
      kernel.variables.push_back({record->getVariable(), record->getDebugLoc(), entry->second});
    }
    record->eraseFromParent();
  }
  if (offsets.empty()) return;

  IRBuilder<> builder(&kernel.function.getEntryBlock().front());
  AllocaInst* frame = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes));
  frame->setAlignment(alignment);
  builder.SetCurrentDebugLocation({});
  show(builder, frame);
  for (const auto& [alloca, offset] : offsets) {
    alloca->replaceAllUsesWith(builder.CreatePtrAdd(frame, builder.getInt64(offset)));
  }
  for (const auto& [alloca, offset] : offsets) alloca->eraseFromParent();
  frame->setDebugLoc({});
  markLines(kernel.function, frame);
}

void showFrames(KernelIr& kernel) {
  if (kernel.variables.empty()) return;
  CallInst* first = callsTo(kernel.function, Primitive::ShowFrame).front();
  Value* frame = first->getArgOperand(0);
  IRBuilder<> builder(kernel.function.getContext());
  const auto showBefore = [&](BasicBlock::iterator place) {
    builder.SetInsertPoint(place);
    builder.SetCurrentDebugLocation({});
    show(builder, frame);
  };
  for (CallInst* call : instructionsOf<CallInst>(kernel.function)) {
    const Primitive primitive = primitiveOf(call);
    if (isBarrier(primitive) || isWarpOperation(primitive) || primitive == Primitive::Yield) {
      showBefore(std::next(call->getIterator()));
    }
  }
  // Where lanes must run together, the first that is active changes with each branch.
  for (BasicBlock& block : drop_begin(kernel.function)) showBefore(block.getFirstInsertionPt());
}

}  // namespace hostwarp::compiler
