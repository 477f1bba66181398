// An order of a sparse matrix's rows and columns that keeps its entries near the diagonal.
#pragma once

#include <utility>
#include <vector>

namespace hostwarp::libraries::cusolver {

struct BandOrder {
  std::vector<int> places;  // Where each row and column goes.
  int width = 0;            // How far from the diagonal an entry then lies at most.
};

// The narrower of the given order and the reverse of Cuthill and McKee's. The entries are pairs of
// a row and a column.
BandOrder narrowBand(int n, const std::vector<std::pair<int, int>>& entries);

}  // namespace hostwarp::libraries::cusolver
