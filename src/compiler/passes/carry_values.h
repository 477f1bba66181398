#pragma once

#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Function;
class Type;
}  // namespace llvm

namespace hostwarp::compiler {

// Repairs SSA form in a function that was cut at its suspensions, where some definitions no longer
// dominate their uses. A cheap value is computed again where it is needed. Any other is saved once,
// where it is defined, and restored where it is used, which keeps the code linear in size however
// many suspensions it outlives. Returns the type of each slot.
llvm::SmallVector<llvm::Type*> carryValues(llvm::Function& function);

}  // namespace hostwarp::compiler
