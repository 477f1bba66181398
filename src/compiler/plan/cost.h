#pragma once

#include "compiler/analysis/divergence.h"

namespace hostwarp::compiler {

struct Cost {
  double cycles = 0;       // For one thread, very roughly: only for comparing geometries.
  double codeSize = 0;     // Machine instructions, as roughly.
  bool walksRows = false;  // In a loop, each lane reads records from a place of its own.
  bool diverges = false;
  bool hasUnevenLoop = false;  // In some loop, each lane branches on its own data.
  bool scatters = false;
  bool loopsOverMemory = false;
  unsigned liveVectors = 0;  // The most values that are held as vectors at once.
};

Cost estimateCost(const BlockOrders& orders, const Divergence& divergence, unsigned vectorBits);

}  // namespace hostwarp::compiler
