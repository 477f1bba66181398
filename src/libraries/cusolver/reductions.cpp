// The reductions to bidiagonal and tridiagonal form, and their orthogonal factors.
#include "libraries/cusolver/routines.h"
#include "libraries/cusolver/solver_call.h"

namespace hostwarp::libraries::cusolver {
namespace {

template <class T>
void gebrd(cusolverDnHandle_t handle, int m, int n, T* A, int lda, Real<T>* D, Real<T>* E, T* tauq,
           T* taup, T* work, int, int* info) {
  SolverCall call(handle, info);
  call.size(1, m).size(2, n).leading(4, lda, m);
  require(m >= n, kStatuses.notSupported);
  require(work != nullptr);
  call.workspace(work).submit([=](Run& run, int64_t) {
    const Matrix<T> a = DeviceMatrix<T>(A, m, n, lda).update(run);
    Real<T>*const d = run.write(D, contiguous(n)), *const e = run.write(E, contiguous(n - 1));
    T *const left = run.write(tauq, contiguous(n)), *const right = run.write(taup, contiguous(n));
    if (a.empty()) return 0;
    return lapack::withWorkspace<T>(
        [&](auto... rest) { lapack::gebrd<T>(m, n, a.data, a.ld, d, e, left, right, rest...); });
  });
}
HOSTWARP_SIZED_SOLVER(gebrd, gebrd);

template <class T>
void ungbr(cusolverDnHandle_t handle, cublasSideMode_t side, int m, int n, int k, T* A, int lda,
           const T* tau, T* work, int, int* info) {
  const bool formsQ = side == CUBLAS_SIDE_LEFT;
  const int longer = formsQ ? m : n, shorter = formsQ ? n : m, count = std::min(longer, k);
  SolverCall call(handle, info);
  call.binary(1, side).size(2, m).check(3, n >= 0 && shorter <= longer && shorter >= count);
  call.size(4, k).leading(6, lda, m);
  require(work != nullptr);
  call.workspace(work).submit([=](Run& run, int64_t) {
    // Only the reflectors are read. If they fill a square, the last one is missing.
    const bool isShifted = formsQ ? m < k : n <= k;
    const DeviceMatrix<T> stored(A, formsQ ? m : count, formsQ ? count : n, lda);
    stored.read(run, formsQ ? MatrixPart::StrictLower : MatrixPart::StrictUpper);
    const Matrix<T> a = DeviceMatrix<T>(A, m, n, lda).write(run);
    const T* const scales = run.read(tau, contiguous(count - isShifted));
    return lapack::withWorkspace<T>([&](auto... rest) {
      lapack::ungbr<T>("QP"[side], m, n, k, a.data, a.ld, scales, rest...);
    });
  });
}
HOSTWARP_SIZED_SOLVER(orgbr, ungbr);

template <class T>
void hetrd(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, int lda, Real<T>* D,
           Real<T>* E, T* tau, T* work, int, int* info) {
  SolverCall call(handle, info);
  call.needingInfo().binary(1, uplo).size(2, n).leading(4, lda, n);
  call.workspace(work).submit([=](Run& run, int64_t) {
    const Matrix<T> a = DeviceMatrix<T>(A, n, n, lda).update(run, partOf(uplo));
    Real<T>*const d = run.write(D, contiguous(n)), *const e = run.write(E, contiguous(n - 1));
    T* const scales = run.write(tau, contiguous(n - 1));
    return lapack::withWorkspace<T>([&](auto... rest) {
      lapack::hetrd<T>(letterOf(uplo), n, a.data, a.ld, d, e, scales, rest...);
    });
  });
}
HOSTWARP_SIZED_SOLVER(sytrd, hetrd);

template <class T>
void ungtr(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, int lda, const T* tau,
           T* work, int, int* info) {
  SolverCall call(handle, info);
  call.binary(1, uplo).size(2, n).leading(4, lda, n);
  require(work != nullptr);
  call.workspace(work).runAndWait([&](Run& run, int64_t) {
    const Matrix<T> a = DeviceMatrix<T>(A, n, n, lda).replace(run, partOf(uplo));
    const T* const scales = run.read(tau, contiguous(n - 1));
    return lapack::withWorkspace<T>(
        [&](auto... rest) { lapack::ungtr<T>(letterOf(uplo), n, a.data, a.ld, scales, rest...); });
  });
}
HOSTWARP_SIZED_SOLVER(orgtr, ungtr, 2, 4);

template <class T>
void unmtr(cusolverDnHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
           cublasOperation_t trans, int m, int n, T* A, int lda, T* tau, T* C, int ldc, T* work,
           int, int* info) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  SolverCall call(handle, info);
  call.binary(1, side).binary(2, uplo).check(3, isUnitaryOperation<T>(trans)).size(4, m).size(5, n);
  call.leading(7, lda, order).leading(10, ldc, m);
  require(work != nullptr);
  call.workspace(work).submit([=](Run& run, int64_t) {
    // LAPACK changes the reflectors while it works.
    const OwnedMatrix<T> a(DeviceMatrix<T>(A, order, order, lda).read(run, partOf(uplo)));
    const Matrix<T> c = DeviceMatrix<T>(C, m, n, ldc).update(run);
    const T* const scales = run.read(tau, contiguous(order - 1));
    return lapack::withWorkspace<T>([&](auto... rest) {
      lapack::unmtr<T>(letterOf(side), letterOf(uplo), letterOf(trans), m, n, a.data, a.ld, scales,
                       c.data, c.ld, rest...);
    });
  });
}
HOSTWARP_SIZED_SOLVER(ormtr, unmtr);

}  // namespace
}  // namespace hostwarp::libraries::cusolver
