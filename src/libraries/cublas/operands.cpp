#include "libraries/cublas/operands.h"

#include "libraries/host.h"

namespace hostwarp::libraries::cublas {

BlasScalar::BlasScalar(const void* pointer, DataType type, bool isOnDevice)
    : pointer_(pointer), type_(type), isOnDevice_(isOnDevice) {
  require(pointer != nullptr);
  if (isOnDevice) return;
  requireOnHost(pointer);
  loadElements(type, pointer, &value_, 1);
}

ComplexDouble BlasScalar::read(Run& run) const {
  ComplexDouble value = value_;
  if (isOnDevice_)
    BlasMatrix::vector(pointer_, type_, 1, 1).open(run, MemoryUse::Read).load(1, 1, &value, 1);
  return value;
}

template <class T>
void View::load(Size rows, Size columns, T* to, Size ld) const {
  if (rows == 1 && ld == 1 && columns > 1) return transposed().load(columns, 1, to, columns);
  for (Size column = 0; column < columns; ++column, to += ld) {
    loadElements(type, address(0, column), to, rows, rowStep);
    if (kIsComplex<T> && isConjugated) std::transform(to, to + rows, to, conjugate<T>);
  }
}

template <class T>
void View::store(Size rows, Size columns, const T* from, Size ld) const {
  if (rows == 1 && ld == 1 && columns > 1) return transposed().store(columns, 1, from, columns);
  for (Size column = 0; column < columns; ++column)
    storeElements(type, from + column * ld, address(0, column), rows, rowStep);
}

#define INSTANTIATE(T)                                  \
  template void View::load(Size, Size, T*, Size) const; \
  template void View::store(Size, Size, const T*, Size) const
INSTANTIATE(float);  // NOLINT(bugprone-macro-parentheses)
INSTANTIATE(double);
INSTANTIATE(ComplexFloat);
INSTANTIATE(ComplexDouble);

View BlasMatrix::open(Run& run, MemoryUse use, Size index, MatrixPart part) const {
  const size_t bytes = bytesOf(type);
  View view{nullptr, type, static_cast<Size>(bytes), 1, ld};
  if (rows <= 0 || columns <= 0) return view;

  const uintptr_t address = isPointerArray
                                ? *run.read(static_cast<const uintptr_t*>(data) + index)
                                : reinterpret_cast<uintptr_t>(data) + bytes * index * stride;
  void* const start = reinterpret_cast<void*>(address);
  if (!isAligned(start, bytes))
    run.fault("was given a pointer that is not aligned to its elements");
  const DataShape shape = matrix(rows, columns, std::abs(ld)).ofSize(bytes).only(part);
  view.data = use == MemoryUse::Read    ? const_cast<void*>(run.read(start, shape))
              : use == MemoryUse::Write ? run.write(start, shape)
                                        : run.update(start, shape);
  return ld < 0 ? view.from(0, 1 - columns) : view;
}

}  // namespace hostwarp::libraries::cublas
