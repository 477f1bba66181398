// The passes that make a kernel tell the checker what it does: see abi/check.h. They leave a kernel
// alone unless its variant asks for checks.
#pragma once

#include "compiler/passes/passes.h"

namespace llvm {
class GlobalVariable;
class IRBuilderBase;
class Value;
}  // namespace llvm

namespace hostwarp::compiler {

// Returns the address of a shared variable in a form that optimisation cannot see through, so that
// instrument() can tell which array each access belongs in. For bindSymbols.
llvm::Value* anchorSharedArray(Kernel& kernel, llvm::IRBuilderBase& builder,
                               const llvm::GlobalVariable& variable, uint32_t start,
                               llvm::Value* address);

// Does the same for the arrays that nvcc packs into one local variable. Must precede optimize.
void anchorLocalArrays(Kernel& kernel);

// Adds the events. Needs lowerPointers, and must precede layOutLocals.
void instrument(Kernel& kernel);

// Announces misaligned addresses, and drops tests that cannot fail. Needs checkAlignment.
void finishInstrumenting(Kernel& kernel);

}  // namespace hostwarp::compiler
