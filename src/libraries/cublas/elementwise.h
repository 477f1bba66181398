// C = alpha A + beta B, for geam and cublasLtMatrixTransform.
#pragma once

#include "libraries/cublas/operands.h"

namespace hostwarp::libraries::cublas {

// A term whose factor is 0 is not read.
struct ScaledTerm {
  ComplexDouble factor;
  View matrix;
};

// Integer results are cut toward zero, and 8-bit ones wrap.
void addMatrices(Run& run, DataType sumType, Size rows, Size columns, const ScaledTerm& a,
                 const ScaledTerm& b, const View& c);

}  // namespace hostwarp::libraries::cublas
