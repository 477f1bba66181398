// Dense operands of any type and order, as the CPU sees them during a call.
#pragma once

#include "libraries/cusparse/descriptors.h"
#include "libraries/scratch.h"

namespace hostwarp::libraries::cusparse {

// Sums of many floats are kept in doubles. The GPU's trees of additions lose as little.
template <class T>
using Accumulator = std::conditional_t<kIsComplex<T>, ComplexDouble, double>;

// Elements of any type, a constant number of elements apart.
struct Line {
  void* first;
  cudaDataType type;
  int64_t increment = 1;

  Line from(int64_t index) const {
    return {static_cast<char*>(first) + index * increment * bytesOf(type), type, increment};
  }

  template <class T>
  void load(T* to, int64_t count) const {
    loadElements(type, first, to, count, increment);
  }
  template <class T>
  T front() const {
    if (type == kDataType<T>) return *static_cast<const T*>(first);
    T value;
    load(&value, 1);
    return value;
  }
  template <class T>
  void store(const T* from, int64_t count) const {
    storeElements(type, from, first, count, increment);
  }

  // Stores alpha * sums + beta * what was there, which is not read if beta is 0.
  template <class T>
  void blend(T alpha, T* sums, T beta, int64_t count) const {
    constexpr int64_t kStep = 64;
    for (int64_t i = 0; i < count; ++i) sums[i] = multiply(alpha, sums[i]);
    for (int64_t done = 0; done < count && beta != T{}; done += kStep) {
      T old[kStep];
      const int64_t size = std::min(kStep, count - done);
      from(done).load(old, size);
      for (int64_t i = 0; i < size; ++i) sums[done + i] += multiply(beta, old[i]);
    }
    store(sums, count);
  }
};

// The place of a result that blend() makes.
template <class T>
void* blendedMemory(Run& run, const void* address, const DataShape& shape, T beta) {
  void* const memory = const_cast<void*>(address);
  return beta == T{} ? run.write(memory, shape) : run.update(memory, shape);
}

class DenseView {
 public:
  static DenseView read(Run& run, const DenseMatrix& a) {
    return {a, const_cast<void*>(run.read(a.values, shapeOf(a)))};
  }
  template <class T = float>
  static DenseView write(Run& run, const DenseMatrix& a, T beta = 0) {
    return {a, blendedMemory(run, a.values, shapeOf(a), beta)};
  }

  void* data() const { return data_; }
  int64_t place(int64_t i, int64_t j) const { return i * rowStride_ + j * columnStride_; }
  // From an element to the right, and downwards.
  Line row(int64_t i, int64_t j = 0) const { return {at(i, j), type_, columnStride_}; }
  Line column(int64_t j, int64_t i = 0) const { return {at(i, j), type_, rowStride_}; }

 private:
  DenseView(const DenseMatrix& a, void* data)
      : data_(data),
        type_(a.type),
        rowStride_(a.isByRow() ? a.ld : 1),
        columnStride_(a.isByRow() ? 1 : a.ld) {}

  static DataShape shapeOf(const DenseMatrix& a) {
    return (a.isByRow() ? matrix(a.columns, a.rows, a.ld) : matrix(a.rows, a.columns, a.ld))
        .ofSize(bytesOf(a.type));
  }
  void* at(int64_t i, int64_t j) const { return Line{data_, type_}.from(place(i, j)).first; }

  void* data_;
  cudaDataType type_;
  int64_t rowStride_, columnStride_;
};

// A matrix in the type of the arithmetic, with contiguous rows. One that is stored so is not
// copied.
template <class T>
class DenseRows {
 public:
  DenseRows(Run& run, const DenseMatrix& a, bool conjugates)
      : stride_(a.isByRow() ? a.ld : a.columns) {
    const DenseView view = DenseView::read(run, a);
    data_ = static_cast<const T*>(view.data());
    if (!data_ || (a.type == kDataType<T> && !conjugates && (a.isByRow() || a.columns == 1)))
      return;
    stride_ = a.columns;
    data_ = (copy_ = Scratch<T>(a.rows * a.columns)).data();
    const int64_t height = std::max<int64_t>(16, (1 << 15) / a.columns);
    run.forEach((a.rows + height - 1) / height, [&](int64_t tile) {
      const int64_t first = tile * height, count = std::min(height, a.rows - first);
      T* const rows = &copy_[first * stride_];
      if (a.columns == 1) view.column(0, first).load(rows, count);
      for (int64_t i = 0; i < count && a.columns > 1; ++i)
        view.row(first + i).load(rows + i * stride_, a.columns);
      if (conjugates) std::transform(rows, rows + count * stride_, rows, conjugate<T>);
    });
  }

  const T* operator[](int64_t row) const { return data_ + row * stride_; }

 private:
  const T* data_;
  int64_t stride_;
  Scratch<T> copy_;
};

}  // namespace hostwarp::libraries::cusparse
