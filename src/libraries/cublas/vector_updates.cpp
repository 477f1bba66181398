// The routines of level 1 that change vectors.
#include <array>

#include "libraries/cublas/definitions.h"
#include "libraries/cublas/vectors.h"
#include "libraries/numeric/blas.h"

namespace hostwarp::libraries::cublas {
namespace {

// Calls body(x, y, count) with runs of both vectors, in the working type.
template <class Body>
void updateInRuns(Run& run, const BlasMatrix& first, MemoryUse use, const BlasMatrix& second,
                  Body body) {
  const View x = first.open(run, use), y = second.open(run, MemoryUse::Update);
  forEachRun(
      run, first.columns, 1,
      [&](Size start, Size count) {
        inWorkingType(x.type, [&]<class T>(T) {
          const Slice<T> u(x, start, count), v(y, start, count);
          body(u.data(), v.data(), count);
          if (use == MemoryUse::Update) u.save();
          v.save();
        });
      },
      64);
}

void axpyEx(Handle handle, Size n, const void* alpha, DataType alphaType, const void* x,
            DataType type, Size incx, void* y, DataType yType, Size incy, DataType execution) {
  const BlasContext context = contextOf(handle);
  requireNoFp8({type, alphaType});
  requireSupported(isVectorType(type) && yType == type && execution == workingTypeOf(type) &&
                   alphaType == execution);
  if (n <= 0) return;
  submit(context.stream, [=, scalar = scalarOf(context, alpha, alphaType)](Run& run) {
    const ComplexDouble factor = scalar.read(run);
    if (factor == 0.0) return;
    updateInRuns(run, BlasMatrix::vector(x, type, n, incx), MemoryUse::Read,
                 BlasMatrix::vector(y, type, n, incy), [&]<class T>(const T* u, T* v, Size count) {
                   blas::axpy<T>(count, convert<T>(factor), u, 1, v, 1);
                 });
  });
}

// Unlike BLAS's, it keeps a NaN when the factor is 0.
template <class T>
void scaleAll(T factor, T* values, Size count) {
  cpu::withWideVectors([=] {
    for (Size i = 0; i < count; ++i) values[i] = multiply(factor, values[i]);
  });
}

void scale(const BlasContext& context, Size n, const void* alpha, DataType alphaType, void* data,
           DataType type, Size incx) {
  if (n <= 0 || incx <= 0) return;
  submit(context.stream, [=, scalar = scalarOf(context, alpha, alphaType)](Run& run) {
    const ComplexDouble factor = scalar.read(run);
    const View x = BlasMatrix::vector(data, type, n, incx).open(run, MemoryUse::Update);
    forEachRun(
        run, n, 1,
        [&](Size first, Size count) {
          inWorkingType(type, [&]<class T>(T) {
            const Slice<T> slice(x, first, count);
            if (isComplex(alphaType)) {
              scaleAll(convert<T>(factor), slice.data(), count);
            } else {
              scaleAll(convert<Real<T>>(factor), reinterpret_cast<Real<T>*>(slice.data()),
                       count * (1 + kIsComplex<T>));
            }
            slice.save();
          });
        },
        64);
  });
}

void scalEx(Handle handle, Size n, const void* alpha, DataType alphaType, void* x, DataType type,
            Size incx, DataType execution) {
  const BlasContext context = contextOf(handle);
  requireNoFp8({type, alphaType});
  requireSupported(isVectorType(type) && execution == workingTypeOf(type) &&
                   alphaType == execution);
  scale(context, n, alpha, alphaType, x, type, incx);
}

// Copies or swaps, keeping every bit.
void moveEx(bool swaps, Handle handle, Size n, const void* xData, DataType type, Size incx,
            void* yData, DataType yType, Size incy) {
  const BlasContext context = contextOf(handle);
  requireSupported(isVectorType(type) && yType == type);
  if (n <= 0) return;
  submit(context.stream, [=](Run& run) {
    const View x = BlasMatrix::vector(xData, type, n, incx)
                       .open(run, swaps ? MemoryUse::Update : MemoryUse::Read);
    const View y = BlasMatrix::vector(yData, type, n, incy)
                       .open(run, swaps ? MemoryUse::Update : MemoryUse::Write);
    forEachRun(
        run, n, 1,
        [&](Size first, Size count) {
          static_cast<void>(dispatch<float, double, ComplexFloat, ComplexDouble, Half, BFloat16>(
              type, [&]<class T>(T) {
                T *const u = static_cast<T*>(x.address(0, first)), *const v = static_cast<T*>(
                                                                       y.address(0, first));
                if (!swaps && incx == 1 && incy == 1)
                  return static_cast<void>(std::copy_n(u, count, v));
                for (Size i = 0; i < count; ++i) {
                  swaps ? std::swap(u[i * incx], v[i * incy])
                        : static_cast<void>(v[i * incy] = u[i * incx]);
                }
              }));
        },
        64);
  });
}

// Multiplies each pair (x, y) by a matrix of two rows, which is given by columns.
void transformPairs(Run& run, const BlasMatrix& x, const BlasMatrix& y,
                    const std::array<ComplexDouble, 4>& matrix) {
  updateInRuns(run, x, MemoryUse::Update, y, [&]<class T>(T* u, T* v, Size count) {
    const T h11 = convert<T>(matrix[0]), h21 = convert<T>(matrix[1]);
    const T h12 = convert<T>(matrix[2]), h22 = convert<T>(matrix[3]);
    for (Size i = 0; i < count; ++i) {
      const T first = u[i], second = v[i];
      u[i] = multiply(h11, first) + multiply(h12, second);
      v[i] = multiply(h21, first) + multiply(h22, second);
    }
  });
}

void rotEx(Handle handle, Size n, void* x, DataType type, Size incx, void* y, DataType yType,
           Size incy, const void* c, const void* s, DataType sineType, DataType execution) {
  const BlasContext context = contextOf(handle);
  requireSupported(isVectorType(type) && yType == type && execution == workingTypeOf(type) &&
                   realTypeOf(type) == realTypeOf(sineType) &&
                   isComplex(sineType) <= isComplex(type));
  if (n <= 0) return;
  submit(context.stream, [=, cosine = scalarOf(context, c, realTypeOf(type)),
                          sine = scalarOf(context, s, sineType)](Run& run) {
    const ComplexDouble along = cosine.read(run), across = sine.read(run);
    transformPairs(run, BlasMatrix::vector(x, type, n, incx), BlasMatrix::vector(y, type, n, incy),
                   {along, -std::conj(across), across, along});
  });
}

void rotmEx(Handle handle, Size n, void* x, DataType type, Size incx, void* y, DataType yType,
            Size incy, const void* parameters, DataType parameterType, DataType execution) {
  const BlasContext context = contextOf(handle);
  requireSupported(isVectorType(type) && !isComplex(type) && yType == type &&
                   parameterType == type && execution == workingTypeOf(type));
  if (n <= 0) return;
  const auto at = [&](int index) {
    return scalarOf(context, static_cast<const char*>(parameters) + index * bytesOf(type), type);
  };
  submit(context.stream, [=, given = std::array{at(0), at(1), at(2), at(3), at(4)}](Run& run) {
    // The flag says which elements are implied, and those are not read.
    const double flag = given[0].read(run).real();
    if (flag == -2) return;
    const auto unless = [&](bool isImplied, double implied, int index) {
      return isImplied ? implied : given[index].read(run);
    };
    transformPairs(run, BlasMatrix::vector(x, type, n, incx), BlasMatrix::vector(y, type, n, incy),
                   {unless(flag == 0, 1, 1), unless(flag > 0, -1, 2), unless(flag > 0, 1, 3),
                    unless(flag == 0, 1, 4)});
  });
}

void axpy(RoutineForm form, Handle handle, Size n, const void* alpha, const void* x, Size incx,
          void* y, Size incy) {
  axpyEx(handle, n, alpha, form.type, x, form.type, incx, y, form.type, incy, form.type);
}

DataType scalarTypeOf(RoutineForm form) {
  return form.hasRealScalar ? realTypeOf(form.type) : form.type;
}

void scal(RoutineForm form, Handle handle, Size n, const void* alpha, void* x, Size incx) {
  scale(contextOf(handle), n, alpha, scalarTypeOf(form), x, form.type, incx);
}

template <bool kSwaps>
void move(RoutineForm form, Handle handle, Size n, const void* x, Size incx, void* y, Size incy) {
  moveEx(kSwaps, handle, n, x, form.type, incx, y, form.type, incy);
}

void rot(RoutineForm form, Handle handle, Size n, void* x, Size incx, void* y, Size incy,
         const void* c, const void* s) {
  rotEx(handle, n, x, form.type, incx, y, form.type, incy, c, s, scalarTypeOf(form), form.type);
}

void rotm(RoutineForm form, Handle handle, Size n, void* x, Size incx, void* y, Size incy,
          const void* parameters) {
  rotmEx(handle, n, x, form.type, incx, y, form.type, incy, parameters, form.type, form.type);
}

DEFINE_ALL(axpy_v2, axpy);
DEFINE_ALL(copy_v2, move<false>);
DEFINE_ALL(swap_v2, move<true>);
DEFINE_ALL(scal_v2, scal);
DEFINE_FORM(Csscal_v2, scal, .type = kC, .hasRealScalar = true);
DEFINE_FORM(Zdscal_v2, scal, .type = kZ, .hasRealScalar = true);
DEFINE_ALL(rot_v2, rot);
DEFINE_FORM(Csrot_v2, rot, .type = kC, .hasRealScalar = true);
DEFINE_FORM(Zdrot_v2, rot, .type = kZ, .hasRealScalar = true);
DEFINE_REAL(rotm_v2, rotm);
DEFINE_BOTH_WIDTHS(AxpyEx, axpyEx);
DEFINE_BOTH_WIDTHS(ScalEx, scalEx);
DEFINE_BOTH_WIDTHS(CopyEx, Bound<moveEx, false>::call);
DEFINE_BOTH_WIDTHS(SwapEx, Bound<moveEx, true>::call);
DEFINE_BOTH_WIDTHS(RotEx, rotEx);
DEFINE_BOTH_WIDTHS(RotmEx, rotmEx);

}  // namespace
}  // namespace hostwarp::libraries::cublas
