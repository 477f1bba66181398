// What differs between threads, by data flow alone. That is a guess, so only speed may depend on
// it.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

#include "abi/kernel.h"

namespace llvm {
class Function;
class Value;
}  // namespace llvm

namespace hostwarp::compiler {

using ValueSet = llvm::DenseSet<const llvm::Value*>;

ValueSet findPerThreadValues(llvm::Function& function);

// The parameters that scale or divide a thread's index on its way to an address. Needs
// lowerPointers.
llvm::SmallVector<abi::Stride> findStrides(llvm::Function& function);

}  // namespace hostwarp::compiler
