// Column-major matrices, as programs name them and as LAPACK takes them.
#pragma once

#include <cublas_v2.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "libraries/call.h"
#include "libraries/numeric/elements.h"
#include "libraries/scratch.h"

namespace hostwarp::libraries::cusolver {

inline MatrixPart partOf(cublasFillMode_t fill) {
  return fill == CUBLAS_FILL_MODE_LOWER ? MatrixPart::Lower : MatrixPart::Upper;
}
inline char letterOf(cublasFillMode_t fill) { return "LU"[fill]; }
inline char letterOf(cublasSideMode_t side) { return "LR"[side]; }
inline char letterOf(cublasOperation_t operation) { return "NTC"[operation]; }

// The orthogonal functions take only a transpose, and the unitary ones only an adjoint.
template <class T>
bool isUnitaryOperation(cublasOperation_t operation) {
  return operation == CUBLAS_OP_N || operation == (kIsComplex<T> ? CUBLAS_OP_C : CUBLAS_OP_T);
}

inline int lapackSize(int64_t size) {
  if (size > INT_MAX) fail(kStatuses.notSupported, "takes no dimension of 2^31 or more");
  return static_cast<int>(size);
}

// The vectors of an eigenproblem or an SVD need a workspace of several times order^2 elements,
// which LAPACK counts in 32 bits.
inline void requireRoomForVectors(int64_t order) {
  if (order > 20'000) fail(kStatuses.notSupported, "finds no vectors for an order above 20,000");
}

// In memory that the CPU can use.
template <class T>
struct Matrix {
  T* data = nullptr;
  int rows = 0, columns = 0, ld = 1;

  T* at(int64_t row, int64_t column) const { return data + row + column * ld; }
  T& operator()(int64_t row, int64_t column) const { return *at(row, column); }
  bool empty() const { return rows == 0 || columns == 0; }
  int order() const { return std::min(rows, columns); }

  // Cut short at the edges.
  Matrix block(int row, int column, int height = INT_MAX, int width = INT_MAX) const {
    return {at(row, column), std::min(height, rows - row), std::min(width, columns - column), ld};
  }

  template <class Visit>
  void forEachEntry(MatrixPart part, Visit visit) const {
    for (int j = 0; j < columns; ++j) {
      const int end = part == MatrixPart::Upper ? std::min(j + 1, rows) : rows;
      for (int i = part == MatrixPart::Lower ? j : 0; i < end; ++i) visit((*this)(i, j), i, j);
    }
  }

  void assign(const Matrix& from) const {
    if (empty()) return;
    for (int j = 0; j < columns; ++j) std::copy_n(from.at(0, j), rows, at(0, j));
  }
  void fillWithNan(MatrixPart part = MatrixPart::All) const {
    forEachEntry(part, [](T& entry, int, int) { entry = NAN; });
  }
  // Some of LAPACK's iterations never end, or index out of range, unless this holds.
  bool isFinite(MatrixPart part = MatrixPart::All) const {
    bool holds = true;
    forEachEntry(part, [&](T entry, int, int) { holds &= entry - entry == T{}; });
    return holds;
  }
};

template <class T>
class OwnedMatrix : public Matrix<T> {
 public:
  OwnedMatrix(int rows, int columns)
      : Matrix<T>{nullptr, rows, columns, std::max(rows, 1)},
        memory_(static_cast<uint64_t>(rows) * columns + 1) {
    this->data = memory_.data();
  }
  explicit OwnedMatrix(const Matrix<T>& original) : OwnedMatrix(original.rows, original.columns) {
    this->assign(original);
  }

 private:
  Scratch<T> memory_;
};

// In device memory. A vector is one column.
template <class T>
class DeviceMatrix {
 public:
  DeviceMatrix() = default;
  DeviceMatrix(const void* address, int64_t rows, int64_t columns = 1, int64_t ld = 0)
      : shape_{static_cast<T*>(const_cast<void*>(address)), lapackSize(rows), lapackSize(columns),
               lapackSize(std::max({ld, rows, int64_t{1}}))} {}

  int rows() const { return shape_.rows; }
  int columns() const { return shape_.columns; }

  // The matrix of a batch that begins this many elements further on.
  DeviceMatrix advanced(int64_t elements) const {
    return {shape_.data + elements, shape_.rows, shape_.columns, shape_.ld};
  }
  // The same, where each matrix begins at the end of the one before.
  DeviceMatrix inBatch(int64_t index) const { return advanced(index * shape_.ld * shape_.columns); }

  Matrix<T> read(Run& run, MatrixPart part = MatrixPart::All) const {
    return at(run, const_cast<T*>(run.read(shape_.data, footprint(part))));
  }
  Matrix<T> write(Run& run) const {
    return at(run, run.write(shape_.data, footprint(MatrixPart::All)));
  }
  Matrix<T> update(Run& run, MatrixPart part = MatrixPart::All) const {
    return at(run, run.update(shape_.data, footprint(part)));
  }
  // For an input of which only a part is read, and that the result overwrites.
  Matrix<T> replace(Run& run, MatrixPart input) const {
    read(run, input);
    return write(run);
  }

 private:
  DataShape footprint(MatrixPart part) const {
    return matrix(rows(), columns(), shape_.ld).only(part);
  }
  Matrix<T> at(Run& run, T* data) const {
    run.requireAligned(data, sizeof(T));
    return {data, rows(), columns(), shape_.ld};
  }

  Matrix<T> shape_;
};

}  // namespace hostwarp::libraries::cusolver
