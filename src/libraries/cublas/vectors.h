// Loops over vectors, for the routines of levels 1 and 2.
#pragma once

#include "cpu/vector_units.h"
#include "libraries/cublas/operands.h"

namespace hostwarp::libraries::cublas {

// term(0) + ... + term(count - 1), in an order that is the same for every vector unit.
template <class Sum, class Term>
Sum sumOf(Size count, Term term) {
  return cpu::withWideVectors([=] {
    constexpr Size kLanes = 128 / sizeof(Sum);
    Sum lanes[kLanes] = {}, sum{};
    Size i = 0;
    for (; i + kLanes <= count; i += kLanes) {
      for (Size lane = 0; lane < kLanes; ++lane) lanes[lane] += term(i + lane);
    }
    for (Size lane = 0; i > 0 && lane < kLanes; ++lane) sum += lanes[lane];
    for (; i < count; ++i) sum += term(i);
    return sum;
  });
}

template <class T>
T dotOf(Size count, const T* x, const T* y, bool conjugatesX) {
  if (kIsComplex<T> && conjugatesX)
    return sumOf<T>(count, [=](Size i) { return multiply(conjugate(x[i]), y[i]); });
  return sumOf<T>(count, [=](Size i) { return multiply(x[i], y[i]); });
}

// Part of a vector as an array of T: its own memory if that will do, and otherwise a copy, which
// save() writes back.
template <class T>
class Slice {
 public:
  Slice(const View& vector, Size first, Size count) : view_(vector.from(0, first)), count_(count) {
    if (vector.type == kDataType<T> && vector.columnStep == 1) return;
    copy_ = Scratch<T>(count);
    view_.load(1, count, copy_.data(), 1);
  }

  T* data() const { return copy_.data() ? copy_.data() : static_cast<T*>(view_.data); }
  void save() const {
    if (copy_.data()) view_.store(1, count_, copy_.data(), 1);
  }

 private:
  View view_;
  Size count_;
  Scratch<T> copy_;
};

// Whether the Ex routines of level 1 take vectors of this type.
inline bool isVectorType(DataType type) {
  return type == workingTypeOf(type) || type == CUDA_R_16F || type == CUDA_R_16BF;
}

}  // namespace hostwarp::libraries::cublas
