// C = alpha op(A) op(B) + beta C, as the routines of cuBLAS ask for it.
#pragma once

#include "libraries/cublas/definitions.h"
#include "libraries/cublas/product.h"

namespace hostwarp::libraries::cublas {

struct Gemm {
  BatchedProduct product;
  BlasScalar alpha, beta;
  BlasMatrix a, b, c;
  Transposition aOperation, bOperation, cOperation = CUBLAS_OP_N;

  ProductOperands open(Run& run, Size index) const;
  void perform(Run& run) const;
  // Refuses null matrices that would be used.
  void submit(cudaStream_t stream) const;
};

// Where the members of a batch lie. The default is for one product alone.
struct BatchLayout {
  Size count = 1, aStride = 0, bStride = 0, cStride = 0;
  bool isPointerArray = false;

  static BatchLayout ofPointers(Size count) { return {.count = count, .isPointerArray = true}; }

  void place(BlasMatrix& a, BlasMatrix& b, BlasMatrix& c) const {
    a.stride = aStride, b.stride = bStride, c.stride = cStride;
    a.isPointerArray = b.isPointerArray = c.isPointerArray = isPointerArray;
  }
};

}  // namespace hostwarp::libraries::cublas
