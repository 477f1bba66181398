// Loads from unrelated addresses with the processor's gather instructions.
#pragma once

#include "compiler/widen/lane_addresses.h"

namespace hostwarp::compiler {

bool canGather(Gang& gang, const Access& access);

// A vector for each component.
Values gather(Gang& gang, const Access& access, const LaneAddresses& addresses);

}  // namespace hostwarp::compiler
