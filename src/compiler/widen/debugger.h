// The widened half of debug/variables.h.
#pragma once

#include "compiler/ir/kernel_ir.h"
#include "compiler/widen/gang.h"

namespace hostwarp::compiler {

// Makes the debugger show the gang's first active thread.
void showFrame(Gang& gang, llvm::Value* frame);

// Once all regions are widened.
void declareVariables(const KernelIr& kernel, LaneBuilder& builder, Environment& environment);

}  // namespace hostwarp::compiler
