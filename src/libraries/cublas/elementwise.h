// C = alpha A + beta B, for geam and cublasLtMatrixTransform.
#pragma once

#include "libraries/cublas/operands.h"

namespace hostwarp::libraries::cublas {

// A term whose factor is 0 is not read.
struct Term {
  ComplexDouble factor;
  View matrix;
};

// Integer results are cut toward zero, and 8-bit ones wrap.
void addMatrices(Run& run, Type sumType, Size rows, Size columns, const Term& a, const Term& b,
                 const View& c);

}  // namespace hostwarp::libraries::cublas
