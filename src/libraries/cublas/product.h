// D = alpha A B + beta C, in tiles on the workers. Every kind of matrix product comes here.
#pragma once

#include <functional>

#include "libraries/cublas/operands.h"

namespace hostwarp::libraries::cublas {

// What the members of a batch have in common.
struct BatchedProduct {
  Size m, n, k;
  DataType sumType;  // Sums are made in its working type.
  bool roundsToTf32 = false;
  Size count = 1;
  MatrixPart part = MatrixPart::All;  // Of D, which is square unless this is All.
};

// A block of D.
struct Tile {
  Size row, column, rows, columns;
};

// Factors for blocks of a matrix. A line is a row of A, or a column of B.
struct BlockScales {
  const float* factors = nullptr;
  Size linesPerBlock = 1, lineStep = 1, depthStep = 0;

  static constexpr Size kDepthPerBlock = 128;
  float at(Size line, Size depth) const {
    return factors[line / linesPerBlock * lineStep + depth / kDepthPerBlock * depthStep];
  }
};

struct ProductOperands {
  ComplexDouble alpha, beta;
  View a, b, c, d;  // A and B are not used if alpha is 0, nor C if beta is.
  BlockScales aScales, bScales;
  // May change a tile's results, which are column-major and of the working type, before they are
  // stored. A tile's first row is a multiple of 16.
  std::function<void(const Tile&, const View& results)> finish;
};

// `operandsOf` is called once for each member of the batch, perhaps on several threads.
void computeProduct(Run& run, const BatchedProduct& product,
                    const std::function<ProductOperands(Size)>& operandsOf);

// The types that cuBLAS multiplies, and the type of alpha and beta. Null if it has no such product.
struct ProductTypes {
  cublasComputeType_t compute;
  DataType input, output, scalar;
};
const ProductTypes* findProductTypes(cublasComputeType_t compute, DataType input, DataType output);

// Whether the GPU would round the inputs of this product to TF32.
bool roundsToTf32(cublasComputeType_t compute, cublasMath_t mode, DataType input, Size m, Size n,
                  Size k);

// Whether the GPU has a kernel for a product of 8-bit integers that are so laid out.
bool suitsIntegerKernels(const BlasMatrix& a, const BlasMatrix& b);

}  // namespace hostwarp::libraries::cublas
