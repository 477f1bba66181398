// Proves that a kernel cannot tell whether the lanes of a warp run together.
#pragma once

#include "compiler/analysis/divergence.h"

namespace hostwarp::compiler {

// Whether two lanes of a warp may touch the same bytes between barriers, and one of them write.
enum class LaneTraffic {
  None,
  IfArraysOverlap,  // Only if two parameters, or one and a variable, point into the same array.
  Possible,
};

// `divergence` is for gangs that are whole warps.
LaneTraffic findLaneTraffic(const Regions& regions, const BlockOrders& orders,
                            const Divergence& divergence);

}  // namespace hostwarp::compiler
