#pragma once

#include "compiler/cpu/processor.h"
#include "compiler/plan/plan.h"

namespace hostwarp::compiler {

// Replaces everything in the kernel's module by its vector code and the abi::LoadedKernel that
// describes it. Returns the entry point.
llvm::Function& widen(const KernelIr& kernel, KernelPlan plan, VectorUnit unit);

}  // namespace hostwarp::compiler
