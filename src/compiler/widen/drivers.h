// The two kinds of entry point in abi::Code.
#pragma once

#include "compiler/widen/frame.h"

namespace hostwarp::compiler {

// Both fill in a function whose builder stands just after the entry block.
void emitRunBlocks(const KernelPlan& plan, LaneBuilder& builder, Environment& environment,
                   Frame& frame);
void emitStep(const KernelPlan& plan, LaneBuilder& builder, Environment& environment, Frame& frame);

}  // namespace hostwarp::compiler
