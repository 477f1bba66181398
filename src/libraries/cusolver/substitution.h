// What the solves with a factored matrix share.
#pragma once

#include "libraries/cusolver/matrix.h"
#include "libraries/cusolver/panel_sweep.h"
#include "libraries/numeric/blas.h"

namespace hostwarp::libraries::cusolver {

// Enough right-hand sides to pay for BLAS's copy of the factor.
constexpr int kSidesPerTile = 128;

template <class T, class Solve>
void forEachTileOfSides(Run& run, const Matrix<T>& b, const Solve& solve) {
  if (b.empty()) return;
  run.forEach(blocksOf(b.columns, kSidesPerTile),
              [&](int tile) { solve(b.block(0, tile * kSidesPerTile, b.rows, kSidesPerTile)); });
}

template <class T>
void solveTriangular(char triangle, char operation, char diagonal, const Matrix<T>& a,
                     const Matrix<T>& x) {
  if (x.columns == 1)
    return blas::trsv<T>(triangle, operation, diagonal, x.rows, a.data, a.ld, x.data, 1);
  blas::trsm<T>('L', triangle, operation, diagonal, x.rows, x.columns, 1, a.data, a.ld, x.data,
                x.ld);
}

}  // namespace hostwarp::libraries::cusolver
