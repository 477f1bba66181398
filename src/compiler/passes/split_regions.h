// Cuts a kernel at the points where a thread can suspend.
#pragma once

#include "compiler/ir/regions.h"

namespace hostwarp::compiler {

// Leaves the kernel as it is. Barriers and yields always suspend. A warp operation does too when a
// member is missing, if it is in `parked` or `parkWarpOperations` is set. Needs gatherComponents;
// the regions are in LCSSA form.
Regions splitRegions(llvm::Function& kernel, bool parkWarpOperations,
                     const WarpOperations& parked = WarpOperations());

}  // namespace hostwarp::compiler
