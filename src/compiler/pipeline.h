// The back end's scalar passes by name, for back_end.cpp and hostwarp-opt.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include "compiler/ir/kernel_ir.h"

namespace hostwarp::compiler {

struct Pass {
  llvm::StringLiteral name;
  void (*run)(KernelIr&);
};

// In the order that they run.
llvm::ArrayRef<Pass> scalarPipeline();

}  // namespace hostwarp::compiler
