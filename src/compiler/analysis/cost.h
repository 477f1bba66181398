#pragma once

#include "compiler/analysis/divergence.h"

namespace hostwarp::compiler {

struct Cost {
  double cycles = 0;    // For one thread, very roughly: only for comparing geometries.
  double codeSize = 0;  // Machine instructions, as roughly.
};

Cost estimateCost(const BlockOrders& orders, const Divergence& divergence, unsigned vectorBits);

}  // namespace hostwarp::compiler
