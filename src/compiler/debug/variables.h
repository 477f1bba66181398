// Lets a debugger print the variables of a kernel that was compiled with -G. They stay in local
// memory, in one frame for each thread, and the code keeps a pointer to the running thread's.
#pragma once

#include "compiler/passes/passes.h"

namespace hostwarp::compiler {

bool isForDebugger(const Kernel& kernel);

// Keeps variables out of registers. Must precede normalize.
void pinVariables(Kernel& kernel);

// Moves them into one frame. Needs mergeSubroutines.
void gatherVariables(Kernel& kernel);

// Resets the debugger's frame pointer wherever another thread may have run. Needs insertYields.
void showFrames(Kernel& kernel);

}  // namespace hostwarp::compiler
