// The passes that make a kernel tell the checker what it does: see abi/check.h. They add nothing
// unless its variant asks for checks.
#pragma once

#include "compiler/ir/kernel_ir.h"

namespace llvm {
class GlobalVariable;
class IRBuilderBase;
class Value;
}  // namespace llvm

namespace hostwarp::compiler {

// Keeps loads with kReadOnlyMark from being optimised, and drops stores with kUnsetMark. Must
// precede normalize.
void keepMarkedAccesses(KernelIr& kernel);

// Replaces each undefined number, in all functions, by a call that instrument() gives a taint.
void nameUnsetValues(KernelIr& kernel);
// Also stores such a value in each small variable that is still in memory, but may not stay there.
void unsetSmallVariables(KernelIr& kernel);

// Tells the checker where a result of wgmma is used before its wait.
void checkPendingSums(KernelIr& kernel);

// Completes each asynchronous copy where it is issued, which leaves nothing to wait for. The
// checker hears of both the copies and the waits. Needs anchorLocalArrays.
void lowerAsynchrony(KernelIr& kernel);

// Returns the address of a shared variable in a form that optimisation cannot see through, so that
// instrument() can tell which array each access belongs in. For bindSymbols.
llvm::Value* anchorSharedArray(KernelIr& kernel, llvm::IRBuilderBase& builder,
                               const llvm::GlobalVariable& variable, uint32_t start,
                               llvm::Value* address);

// Does the same for the arrays that nvcc packs into one local variable. Must precede optimize.
void anchorLocalArrays(KernelIr& kernel);

// Adds the events. Needs lowerPointers, and must precede layOutLocals.
void instrument(KernelIr& kernel);

// Announces misaligned addresses, and drops tests that cannot fail. Needs checkAlignment.
void finishInstrumenting(KernelIr& kernel);

}  // namespace hostwarp::compiler
