// Scalars and matrices of any element type, as a call names them and as a running call sees them.
#pragma once

#include <cublas_api.h>

#include <initializer_list>

#include "libraries/call.h"
#include "libraries/numeric/elements.h"
#include "libraries/scratch.h"

namespace hostwarp::libraries::cublas {

using Size = int64_t;
using DataType = cudaDataType;
using Transposition = cublasOperation_t;
using abi::MemoryUse;

inline bool isBetween(Size value, Size least, Size most) { return least <= value && value <= most; }
inline bool isAligned(const void* pointer, Size bytes) {
  return reinterpret_cast<uintptr_t>(pointer) % bytes == 0;
}
inline Size divideUp(Size size, Size step) { return size / step + (size % step != 0); }
inline bool isOneOf(DataType type, std::initializer_list<DataType> types) {
  return std::find(types.begin(), types.end(), type) != types.end();
}

inline DataType realTypeOf(DataType type) {
  return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

// The one of BLAS's four types in which results of this type are computed. A double holds every sum
// of products of 8-bit integers.
inline DataType workingTypeOf(DataType type) {
  if (type == CUDA_R_64F || type == CUDA_R_32I) return CUDA_R_64F;
  return type == CUDA_C_32F || type == CUDA_C_64F ? type : CUDA_R_32F;
}

// Calls `body` with a zero of the working type.
template <class Body>
void inWorkingType(DataType type, Body&& body) {
  static_cast<void>(dispatchBlasType(workingTypeOf(type), body));
}

// Alpha, beta or the like. One on the host is read at once, and one on the device when the call
// runs.
class BlasScalar {
 public:
  explicit BlasScalar(ComplexDouble value) : value_(value) {}
  BlasScalar(const void* pointer, DataType type, bool isOnDevice);

  ComplexDouble read(Run& run) const;
  bool isKnownZero() const { return !isOnDevice_ && value_ == 0.0; }

 private:
  ComplexDouble value_;
  const void* pointer_ = nullptr;
  DataType type_ = CUDA_R_32F;
  bool isOnDevice_ = false;
};

// Elements that the CPU can reach.
struct View {
  void* data = nullptr;
  DataType type = CUDA_R_32F;
  Size elementBytes = 0, rowStep = 1, columnStep = 0;
  bool isConjugated = false;

  template <class T>
  static View of(const T* data, Size rowStep, Size columnStep) {
    return {const_cast<T*>(data), kDataType<T>, sizeof(T), rowStep, columnStep};
  }

  void* address(Size row, Size column) const {
    return static_cast<char*>(data) + (row * rowStep + column * columnStep) * elementBytes;
  }
  View from(Size row, Size column) const {
    return {address(row, column), type, elementBytes, rowStep, columnStep, isConjugated};
  }
  View transposed() const { return {data, type, elementBytes, columnStep, rowStep, isConjugated}; }
  View after(Transposition operation) const {
    View view = operation == CUBLAS_OP_T || operation == CUBLAS_OP_C ? transposed() : *this;
    view.isConjugated ^= operation == CUBLAS_OP_C || operation == CUBLAS_OP_CONJG;
    return view;
  }

  // These convert between its first rows and columns and a column-major array.
  template <class T>
  void load(Size rows, Size columns, T* to, Size ld) const;
  template <class T>
  void store(Size rows, Size columns, const T* from, Size ld) const;
};

// A column-major matrix in device memory, or each of a batch of them.
struct BlasMatrix {
  const void* data;
  DataType type;
  Size rows, columns, ld;  // As in BLAS, the columns lie in reverse order if ld is negative.
  Size stride = 0;
  bool isPointerArray = false;

  // The one that has this shape after the operation.
  static BlasMatrix before(Transposition operation, const void* data, DataType type, Size rows,
                           Size columns, Size ld) {
    if (operation != CUBLAS_OP_N) std::swap(rows, columns);
    return {data, type, rows, columns, ld};
  }
  // A vector is one row.
  static BlasMatrix vector(const void* data, DataType type, Size count, Size increment) {
    return {data, type, 1, count, increment};
  }

  View open(Run& run, MemoryUse use, Size index = 0, MatrixPart part = MatrixPart::All) const;
};

// What a result is used for: with a beta of 0, its old contents may be anything.
inline MemoryUse useFor(ComplexDouble beta) {
  return beta == 0.0 ? MemoryUse::Write : MemoryUse::Update;
}

// Calls body(first, count) for runs of [0, size) on the workers. `cost` is that of one item, in
// elements touched.
template <class Body>
void forEachRun(Run& run, Size size, double cost, const Body& body, Size multiple = 1) {
  constexpr double kLeastCost = 1 << 15;
  const Size step = divideUp(static_cast<Size>(kLeastCost / (cost + 1)) + 1, multiple) * multiple;
  run.forEach(divideUp(size, step),
              [&](Size tile) { body(tile * step, std::min(step, size - tile * step)); });
}

}  // namespace hostwarp::libraries::cublas
