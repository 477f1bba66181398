// LU with partial pivoting, and its solve, over the workers.
#pragma once

#include "libraries/cusolver/matrix.h"

namespace hostwarp::libraries::cusolver {

// As in LAPACK, pivots count from 1, and so does the result: the first zero on U's diagonal, or 0.
// With null pivots, no rows are exchanged.
template <class T>
int factorLu(Run& run, const Matrix<T>& a, int* pivots);

template <class T>
void solveLu(Run& run, cublasOperation_t operation, const Matrix<T>& a, const int* pivots,
             const Matrix<T>& b);

// Pivots in device memory, as LAPACK takes them. A row outside the matrix is a fault. Only LDL has
// negative ones.
template <class Pivot>
Scratch<int> loadPivots(Run& run, const Pivot* address, int count, bool mayBeNegative = false) {
  const Pivot* const given = run.read(address, contiguous(count));
  Scratch<int> pivots(count + 1);
  for (int i = 0; i < count; ++i) {
    const Pivot pivot = given[i];
    if (pivot == 0 || pivot > count || pivot < (mayBeNegative ? -count : 1))
      run.fault("was given the pivot " + std::to_string(pivot) + ", which is outside the matrix");
    pivots[i] = pivot;
  }
  return pivots;
}

}  // namespace hostwarp::libraries::cusolver
