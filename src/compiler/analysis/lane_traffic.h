// Finds code that takes a warp's lockstep for granted, as some in CuPy does.
#pragma once

#include "compiler/analysis/divergence.h"

namespace hostwarp::compiler {

// Whether lanes may pass values through memory with nothing but lockstep to order them: the kernel
// knows where its warps start, and writes an array that it reads elsewhere before the next barrier.
bool lanesTalkThroughMemory(const Regions& regions, const Divergence& divergence, bool isOneWarp);

}  // namespace hostwarp::compiler
