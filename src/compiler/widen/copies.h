// A load of 16 bytes at scattered addresses, whose only use is to be stored, needs no vector for
// each word. The routines that move matrices do it in far less time and code.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "compiler/ir/instructions.h"

namespace hostwarp::compiler {

class Gang;

class CopyWidener {
 public:
  // Returns whether the access is the load or store of such a copy, and has been widened.
  bool widen(Gang& gang, const Access& access);

 private:
  bool widenLoad(Gang& gang, const Access& load);

  // The registers that hold the bytes for each store.
  llvm::DenseMap<const llvm::Instruction*, llvm::Value*> held_;
  llvm::SmallVector<llvm::Value*> spare_;
};

}  // namespace hostwarp::compiler
