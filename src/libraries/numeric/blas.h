// BLAS for float, double and the two complex types, with the reference BLAS's arguments:
//
//   blas::gemm<T>('N', 'C', m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
//
// Each call runs on the calling thread alone, and any number may run at once. Sizes are 32-bit, and
// the caller checks them. For a real type, 'C' means 'T', and a Hermitian routine is the symmetric
// one.
#pragma once

#include <tuple>

#include "libraries/numeric/elements.h"

namespace hostwarp::libraries {

// The one of a routine's four forms that takes T.
template <class T, class... Forms>
constexpr auto formFor(Forms... forms) {
  return std::get<2 * kIsComplex<T> + std::is_same_v<Real<T>, double>>(std::tuple{forms...});
}

namespace blas {

// Fortran takes everything by reference.
using Char = const char&;
using Int = const int&;

#define HOSTWARP_ROUTINE_NAMED(name, s, d, c, z, ...) \
  template <class T>                                  \
  using name##Signature = auto __VA_ARGS__;           \
  extern "C" name##Signature<float> s##_;             \
  extern "C" name##Signature<double> d##_;            \
  extern "C" name##Signature<ComplexFloat> c##_;      \
  extern "C" name##Signature<ComplexDouble> z##_;     \
  template <class T>                                  \
  constexpr auto name = formFor<T>(s##_, d##_, c##_, z##_)
#define HOSTWARP_ROUTINE(name, ...) \
  HOSTWARP_ROUTINE_NAMED(name, s##name, d##name, c##name, z##name, __VA_ARGS__)
#define HOSTWARP_HERMITIAN_ROUTINE(name, real, ...) \
  HOSTWARP_ROUTINE_NAMED(name, s##real, d##real, c##name, z##name, __VA_ARGS__)

// clang-format off
HOSTWARP_ROUTINE(axpy, (Int n, const T& alpha, const T* x, Int incx, T* y, Int incy) -> void);
HOSTWARP_ROUTINE(copy, (Int n, const T* x, Int incx, T* y, Int incy) -> void);
HOSTWARP_ROUTINE(swap, (Int n, T* x, Int incx, T* y, Int incy) -> void);
// With an alpha of 0 it writes zeros, even over a NaN.
HOSTWARP_ROUTINE(scal, (Int n, const T& alpha, T* x, Int incx) -> void);
HOSTWARP_ROUTINE_NAMED(nrm2, snrm2, dnrm2, scnrm2, dznrm2, (Int n, const T* x, Int incx) -> Real<T>);
// It counts from 1.
HOSTWARP_ROUTINE_NAMED(iamax, isamax, idamax, icamax, izamax, (Int n, const T* x, Int incx) -> int);

HOSTWARP_ROUTINE(gemv, (Char trans, Int m, Int n, const T& alpha, const T* a, Int lda, const T* x,
                        Int incx, const T& beta, T* y, Int incy) -> void);
HOSTWARP_ROUTINE(trsv, (Char uplo, Char trans, Char diag, Int n, const T* a, Int lda, T* x,
                        Int incx) -> void);
HOSTWARP_ROUTINE_NAMED(geru, sger, dger, cgeru, zgeru,
                       (Int m, Int n, const T& alpha, const T* x, Int incx, const T* y, Int incy,
                        T* a, Int lda) -> void);

HOSTWARP_ROUTINE(gemm, (Char transa, Char transb, Int m, Int n, Int k, const T& alpha, const T* a,
                        Int lda, const T* b, Int ldb, const T& beta, T* c, Int ldc) -> void);
HOSTWARP_ROUTINE(syrk, (Char uplo, Char trans, Int n, Int k, const T& alpha, const T* a, Int lda,
                        const T& beta, T* c, Int ldc) -> void);
HOSTWARP_HERMITIAN_ROUTINE(herk, syrk,
                           (Char uplo, Char trans, Int n, Int k, const Real<T>& alpha, const T* a,
                            Int lda, const Real<T>& beta, T* c, Int ldc) -> void);
HOSTWARP_ROUTINE(trmm, (Char side, Char uplo, Char trans, Char diag, Int m, Int n, const T& alpha,
                        const T* a, Int lda, T* b, Int ldb) -> void);
HOSTWARP_ROUTINE(trsm, (Char side, Char uplo, Char trans, Char diag, Int m, Int n, const T& alpha,
                        const T* a, Int lda, T* b, Int ldb) -> void);
// clang-format on

}  // namespace blas
}  // namespace hostwarp::libraries
