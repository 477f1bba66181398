// The factorisation of a symmetric matrix by Bunch and Kaufman, and its solve. sytri is left out:
// NVIDIA's returns success and does nothing, so a program that worked here would fail there.
#include <numeric>

#include "libraries/cusolver/lu.h"
#include "libraries/cusolver/routines.h"
#include "libraries/cusolver/solver_call.h"
#include "libraries/cusolver/substitution.h"

namespace hostwarp::libraries::cusolver {
namespace {

// Negative pivots come in equal pairs, one for each row of a 2 x 2 block. LAPACK counts on that.
template <class Pivot>
Scratch<int> loadPairedPivots(Run& run, const Pivot* address, int n) {
  Scratch<int> pivots = loadPivots(run, address, n, true);
  for (int i = 0; i < n; ++i) {
    if (pivots[i] > 0) continue;
    ++i;
    if (i == n || pivots[i] != pivots[i - 1])
      run.fault("was given pivots that sytrf cannot have made");
  }
  return pivots;
}

// LAPACK always pivots. Returns the position of the first zero in D, or 0.
template <class T>
int factorUnpivoted(cublasFillMode_t fill, const Matrix<T>& a) {
  const int n = a.rows;
  // U D U' is L D L' with the rows and columns in reverse order.
  auto at = [&](int i, int j) -> T& {
    return fill == CUBLAS_FILL_MODE_LOWER ? a(i, j) : a(n - 1 - i, n - 1 - j);
  };
  for (int k = 0; k < n; ++k) {
    if (at(k, k) == T{}) return fill == CUBLAS_FILL_MODE_LOWER ? k + 1 : n - k;
    for (int j = k + 1; j < n; ++j) {
      const T factor = at(j, k) / at(k, k);
      for (int i = j; i < n; ++i) at(i, j) -= multiply(at(i, k), factor);
      at(j, k) = factor;
    }
  }
  return 0;
}

template <class T>
void sytrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, int lda, int* ipiv,
           T* work, int lwork, int* info) {
  SolverCall call(handle, info);
  call.needingInfo().binary(1, uplo).size(2, n).leading(4, lda, n).check(7, lwork > 0);
  call.workspace(work).runAndWait([&](Run& run, int64_t) {
    const Matrix<T> a = DeviceMatrix<T>(A, n, n, lda).update(run, partOf(uplo));
    if (!ipiv) return factorUnpivoted(uplo, a);
    int* const pivots = run.write(ipiv, contiguous(n));
    return lapack::withWorkspace<T>(
        [&](auto... rest) { lapack::sytrf<T>(letterOf(uplo), n, a.data, a.ld, pivots, rest...); });
  });
}
HOSTWARP_SIZED_SOLVER(sytrf, sytrf);

}  // namespace

HOSTWARP_FUNCTION(cusolverDnXsytrs_bufferSize, cusolverDnHandle_t handle, cublasFillMode_t, int64_t,
                  int64_t, cudaDataType, const void*, int64_t, const int64_t*, cudaDataType, void*,
                  int64_t, size_t* device, size_t* host) {
  giveSizes(handle, device, host, 0);
}

HOSTWARP_FUNCTION(cusolverDnXsytrs, cusolverDnHandle_t handle, cublasFillMode_t uplo, int64_t n,
                  int64_t nrhs, cudaDataType typeA, const void* A, int64_t lda, const int64_t* ipiv,
                  cudaDataType typeB, void* B, int64_t ldb, void*, size_t, void*, size_t,
                  int* info) {
  SolverCall call(handle, info);
  call.binary(1, uplo).size(2, n).size(3, nrhs).leading(6, lda, n).leading(10, ldb, n);
  SolverTypes{{typeA, typeB}, {}, CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED}.dispatch([&]<class T>(
                                                                                          T) {
    const DeviceMatrix<T> factors(A, n, n, lda), sides(B, n, nrhs, ldb);
    call.submit([=](Run& run, int64_t) {
      const Matrix<T> a = factors.read(run, partOf(uplo));
      const Scratch<int> pivots = ipiv ? loadPairedPivots(run, ipiv, a.rows) : Scratch<int>(n + 1);
      if (!ipiv) std::iota(pivots.data(), pivots.data() + n, 1);
      forEachTileOfSides(run, sides.update(run), [&](const Matrix<T>& x) {
        int unused = 0;
        lapack::sytrs<T>(letterOf(uplo), x.rows, x.columns, a.data, a.ld, pivots.data(), x.data,
                         x.ld, &unused);
      });
      return 0;
    });
  });
}

}  // namespace hostwarp::libraries::cusolver
