// What the descriptors of the generic API say. The older functions describe their arrays in the
// same terms. All the pointers are the device's.
#pragma once

#include "libraries/cusparse/context.h"

namespace hostwarp::libraries::cusparse {

// A vector is one column.
struct DenseMatrix {
  int64_t rows, columns, ld;
  const void* values;
  cudaDataType type;
  cusparseOrder_t order = CUSPARSE_ORDER_COL;
  int batchCount = 1;
  int64_t batchStride = 0;

  bool isByRow() const { return order == CUSPARSE_ORDER_ROW; }
  // The transpose, unless the operation is none.
  DenseMatrix after(cusparseOperation_t operation) const;
  DenseMatrix inBatch(int64_t index) const;
};

// A vector is one column, in COO with no column indices.
struct SparseMatrix {
  cusparseFormat_t format;
  int64_t rows, columns;
  int64_t count;  // Of values, with the zeros in blocks, and without the padding of slices.
  // The offsets, which in COO are the row indices, and the other indices.
  const void *major, *minor, *values;
  cusparseIndexType_t indexType;
  cusparseIndexBase_t base;
  cudaDataType type;

  int64_t blockSize = 1;  // Or the rows of a slice.
  cusparseOrder_t blockOrder = CUSPARSE_ORDER_ROW;
  int64_t paddedSize = 0;  // Blocked ELL's columns, or sliced ELL's values.
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  int batchCount = 1;
  int64_t majorStride = 0, minorStride = 0, valueStride = 0;

  template <class... Formats>
  bool isIn(Formats... formats) const {
    return ((format == formats) || ...);
  }
  SparseMatrix inBatch(int64_t index) const;
};

// The count of a matrix whose offsets alone say it.
constexpr int64_t kUncounted = INT64_MAX;

template <class T>
SparseMatrix csrMatrix(int64_t rows, int64_t columns, int64_t count, cusparseIndexBase_t base,
                       const T* values, const int* offsets, const int* indices) {
  require(rows >= 0 && columns >= 0 && count >= 0 && base <= CUSPARSE_INDEX_BASE_ONE);
  return {CUSPARSE_FORMAT_CSR, rows, columns,     count, offsets, indices, values,
          CUSPARSE_INDEX_32I,  base, kDataType<T>};
}

// Of the same matrix, where values do not matter.
inline SparseMatrix csrPattern(int64_t rows, int64_t columns, int64_t count,
                               cusparseIndexBase_t base, const int* offsets, const int* indices) {
  return csrMatrix<float>(rows, columns, count, base, nullptr, offsets, indices);
}

// The matrix of which `blocks` is the pattern of blocks.
SparseMatrix inBlocks(SparseMatrix blocks, int64_t size, bool isByRow);

template <class Object, class Handle>
using DescriptorTable = Handles<Object, Handle, CUSPARSE_STATUS_INVALID_VALUE>;
using SparseMatrices = DescriptorTable<SparseMatrix, cusparseConstSpMatDescr_t>;
using SparseVectors = DescriptorTable<SparseMatrix, cusparseConstSpVecDescr_t>;
using DenseMatrices = DescriptorTable<DenseMatrix, cusparseConstDnMatDescr_t>;
using DenseVectors = DescriptorTable<DenseMatrix, cusparseConstDnVecDescr_t>;

// Copies for a call to work on. They fail for indices of 16 bits, which no function takes.
SparseMatrix operand(cusparseConstSpMatDescr_t matrix);
SparseMatrix operand(cusparseConstSpVecDescr_t vector);
inline DenseMatrix operand(cusparseConstDnMatDescr_t matrix) { return *DenseMatrices::get(matrix); }
inline DenseMatrix operand(cusparseConstDnVecDescr_t vector) { return *DenseVectors::get(vector); }

}  // namespace hostwarp::libraries::cusparse
