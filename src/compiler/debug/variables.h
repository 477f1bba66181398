// Lets a debugger print the variables of a kernel that was compiled with -G. They stay in local
// memory, in one frame for each thread, and the code keeps a pointer to the running thread's.
#pragma once

#include "compiler/ir/kernel_ir.h"

namespace hostwarp::compiler {

bool isForDebugger(const KernelIr& kernel);

// Keeps variables out of registers. Must precede normalize.
void pinVariables(KernelIr& kernel);

// Moves them into one frame. Needs mergeSubroutines.
void gatherVariables(KernelIr& kernel);

// Resets the debugger's frame pointer wherever another thread may have run. Needs insertYields.
void showFrames(KernelIr& kernel);

}  // namespace hostwarp::compiler
