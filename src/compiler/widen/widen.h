#pragma once

#include "compiler/analysis/plan.h"
#include "compiler/codegen/target.h"

namespace hostwarp::compiler {

// Replaces everything in the kernel's module by its vector code and the abi::LoadedKernel that
// describes it. Returns the entry point.
llvm::Function& widen(const KernelIr& kernel, KernelPlan plan, VectorUnit unit);

}  // namespace hostwarp::compiler
