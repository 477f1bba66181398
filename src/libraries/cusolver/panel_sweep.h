// The order of work that LU, Cholesky and QR share, spread over the workers.
#pragma once

#include <functional>

#include "libraries/call.h"

namespace hostwarp::libraries::cusolver {

// A matrix is cut into blocks of columns. Each of the first `panels` blocks is factored once all
// the panels before it have been applied to it, and is then applied to every later block. A block
// sees the same steps in the same order on any number of workers.
struct PanelSweep {
  int panels, blocks;
  std::function<void(int panel)> factor;
  std::function<void(int panel, int block)> apply;

  void perform(Run& run) const;
};

// The width of the blocks, for a matrix whose smaller dimension is this.
int panelWidth(int order);

inline int blocksOf(int size, int width) { return (size + int64_t{width} - 1) / width; }

}  // namespace hostwarp::libraries::cusolver
