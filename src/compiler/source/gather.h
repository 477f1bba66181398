// Collects a kernel's code from a program's units, reading no other function's body.
#pragma once

#include "compiler/source/front_end.h"

namespace hostwarp::compiler {

// The result is still stored IR, in which each global has its name in the program. It defines the
// kernel and what that can call, directly or not.
llvm::Expected<std::unique_ptr<llvm::Module>> gatherKernel(llvm::LLVMContext& context,
                                                           const image::Program& program,
                                                           llvm::StringRef kernel);

}  // namespace hostwarp::compiler
