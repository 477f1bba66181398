// potrf and potrs, and the inverses of triangular and positive definite matrices.
#include <atomic>

#include "libraries/cusolver/panel_sweep.h"
#include "libraries/cusolver/routines.h"
#include "libraries/cusolver/solver_call.h"
#include "libraries/cusolver/substitution.h"

namespace hostwarp::libraries::cusolver {
namespace {

// Returns the order of the first leading minor that is not positive definite, or 0. For the upper
// triangle, the blocks are of rows.
template <class T>
int factorCholesky(Run& run, cublasFillMode_t fill, const Matrix<T>& a) {
  if (a.empty()) return 0;
  const int n = a.rows, ld = a.ld, width = panelWidth(n), blocks = blocksOf(n, width);
  const bool isLower = fill == CUBLAS_FILL_MODE_LOWER;
  const char uplo = letterOf(fill);
  auto at = [&](int i, int j) { return isLower ? a.at(i, j) : a.at(j, i); };
  std::atomic<int> failure = 0;
  auto factor = [&](int panel) {
    if (failure) return;
    const int k = panel * width, size = std::min(width, n - k), rest = n - k - size;
    int info = 0;
    lapack::potrf<T>(uplo, size, at(k, k), ld, &info);
    if (info > 0) failure = k + info;
    if (info > 0 || rest == 0) return;
    blas::trsm<T>(isLower ? 'R' : 'L', uplo, 'C', 'N', isLower ? rest : size, isLower ? size : rest,
                  1, at(k, k), ld, at(k + size, k), ld);
  };
  auto apply = [&](int panel, int block) {
    if (failure) return;
    const int k = panel * width, j = block * width, size = std::min(width, n - j),
              rest = n - j - size;
    blas::herk<T>(uplo, isLower ? 'N' : 'C', size, width, -1, at(j, k), ld, 1, at(j, j), ld);
    T *const head = at(j, k), *const tail = at(j + size, k), *const target = at(j + size, j);
    if (isLower) {
      blas::gemm<T>('N', 'C', rest, size, width, -1, tail, ld, head, ld, 1, target, ld);
    } else {
      blas::gemm<T>('C', 'N', size, rest, width, -1, head, ld, tail, ld, 1, target, ld);
    }
  };
  PanelSweep{blocks, blocks, std::ref(factor), std::ref(apply)}.perform(run);
  // The GPU goes on with the root of a negative number, and some programs look only for the NaN.
  if (const int minor = failure) a.block(minor - 1, minor - 1).fillWithNan(partOf(fill));
  return failure;
}

template <class T>
void solveCholesky(Run& run, cublasFillMode_t fill, const DeviceMatrix<T>& A,
                   const DeviceMatrix<T>& B) {
  const Matrix<T> a = A.read(run, partOf(fill));
  forEachTileOfSides(run, B.update(run), [&](const Matrix<T>& x) {
    for (const char operation : std::string_view(fill == CUBLAS_FILL_MODE_LOWER ? "NC" : "CN"))
      solveTriangular(letterOf(fill), operation, 'N', a, x);
  });
}

template <class T>
void submitFactor(SolverCall& call, cublasFillMode_t fill, int64_t n, void* address, int64_t lda) {
  call.needingInfo().binary(1, fill).size(2, n).leading(4, lda, n);
  call.submit([fill, A = DeviceMatrix<T>(address, n, n, lda)](Run& run, int64_t) {
    return factorCholesky(run, fill, A.update(run, partOf(fill)));
  });
}

template <class T>
void submitSolve(SolverCall call, cublasFillMode_t fill, int64_t n, int64_t sides,
                 const void* factor, int64_t lda, void* right, int64_t ldb) {
  call.binary(1, fill).size(2, n).size(3, sides).leading(7, ldb, n).leading(5, lda, n);
  const DeviceMatrix<T> A(factor, n, n, lda), B(right, n, sides, ldb);
  call.submit([=](Run& run, int64_t) {
    solveCholesky(run, fill, A, B);
    return 0;
  });
}

template <class T>
void potrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, int lda, T* work, int,
           int* info) {
  submitFactor<T>(SolverCall(handle, info).workspace(work), uplo, n, A, lda);
}
HOSTWARP_SIZED_SOLVER(potrf, potrf, 1);

template <class T>
void potrs(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs, const T* A, int lda,
           T* B, int ldb, int* info) {
  submitSolve<T>({handle, info}, uplo, n, nrhs, A, lda, B, ldb);
}
HOSTWARP_SOLVER(potrs, potrs);

template <class T>
void potrfBatched(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T** A, int lda,
                  int* info, int batchSize) {
  const SolverCall call(handle, info);
  require(uplo <= CUBLAS_FILL_MODE_UPPER && n >= 0 && lda >= std::max(n, 1) && batchSize > 0);
  call.submit(
      [=](Run& run, int64_t i) {
        return factorCholesky(
            run, uplo, DeviceMatrix<T>(*run.read(A + i), n, n, lda).update(run, partOf(uplo)));
      },
      batchSize);
}
HOSTWARP_SOLVER(potrfBatched, potrfBatched);

template <class T>
void potrsBatched(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs, T** A, int lda,
                  T** B, int ldb, int* info, int batchSize) {
  const SolverCall call(handle, info);
  require(uplo <= CUBLAS_FILL_MODE_UPPER && n >= 0 && std::min(lda, ldb) >= std::max(n, 1));
  require(nrhs == 1 && batchSize > 0);
  call.submit([=](Run& run, int64_t) {  // The whole batch has one devInfo.
    run.forEach(batchSize, [&](int64_t i) {
      solveCholesky<T>(run, uplo, {*run.read(A + i), n, n, lda}, {*run.read(B + i), n, 1, ldb});
    });
    return 0;
  });
}
HOSTWARP_SOLVER(potrsBatched, potrsBatched);

// Returns the position of the first zero on the diagonal, or 0. Then there is no inverse.
template <class T>
int invertTriangle(cublasFillMode_t fill, cublasDiagType_t diagonal, const Matrix<T>& a) {
  int info = 0;
  lapack::trtri<T>(letterOf(fill), "NU"[diagonal], a.rows, a.data, a.ld, &info);
  if (info > 0) a.fillWithNan(partOf(fill));
  return info;
}

// Multiplies a triangle, or its inverse, by its own adjoint.
template <class T, bool kInverts>
void squareTriangle(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, int lda, T* work,
                    int, int* info) {
  SolverCall call(handle, info);
  call.binary(1, uplo).size(kInverts ? 2 : SolverCall::kUnreported, n).leading(4, lda, n);
  call.workspace(work).submit([=](Run& run, int64_t) {
    const Matrix<T> a = DeviceMatrix<T>(A, n, n, lda).update(run, partOf(uplo));
    if (kInverts) invertTriangle(uplo, CUBLAS_DIAG_NON_UNIT, a);
    int unused = 0;
    lapack::lauum<T>(letterOf(uplo), n, a.data, a.ld, &unused);
    return 0;  // Even if the matrix is singular, as on the GPU.
  });
}
template <class T>
constexpr auto& potri = squareTriangle<T, true>;
template <class T>
constexpr auto& lauum = squareTriangle<T, false>;
HOSTWARP_SIZED_SOLVER(potri, potri);
HOSTWARP_SIZED_SOLVER(lauum, lauum);

}  // namespace

HOSTWARP_FUNCTION(cusolverDnXpotrf_bufferSize, cusolverDnHandle_t handle, cusolverDnParams_t,
                  cublasFillMode_t uplo, int64_t, cudaDataType, const void*, int64_t, cudaDataType,
                  size_t* device, size_t* host) {
  giveSizes(handle, device, host);
  require(uplo <= CUBLAS_FILL_MODE_UPPER);
}

HOSTWARP_FUNCTION(cusolverDnXpotrf, cusolverDnHandle_t handle, cusolverDnParams_t params,
                  cublasFillMode_t uplo, int64_t n, cudaDataType typeA, void* A, int64_t lda,
                  cudaDataType, void* work, size_t, void*, size_t, int* info) {
  SolverCall call(handle, info, params);
  SolverTypes{{typeA}}.dispatch(
      [&]<class T>(T) { submitFactor<T>(call.workspace(work), uplo, n, A, lda); });
}

HOSTWARP_FUNCTION(cusolverDnXpotrs, cusolverDnHandle_t handle, cusolverDnParams_t params,
                  cublasFillMode_t uplo, int64_t n, int64_t nrhs, cudaDataType typeA, const void* A,
                  int64_t lda, cudaDataType typeB, void* B, int64_t ldb, int* info) {
  const SolverCall call(handle, info, params);
  SolverTypes{{typeA, typeB}}.dispatch(
      [&]<class T>(T) { submitSolve<T>(call, uplo, n, nrhs, A, lda, B, ldb); });
}

HOSTWARP_FUNCTION(cusolverDnXtrtri_bufferSize, cusolverDnHandle_t handle, cublasFillMode_t,
                  cublasDiagType_t, int64_t, cudaDataType typeA, void*, int64_t, size_t* device,
                  size_t* host) {
  giveSizes(handle, device, host);
  SolverTypes{{typeA}, {}, kStatuses.notSupported}.check();
}

HOSTWARP_FUNCTION(cusolverDnXtrtri, cusolverDnHandle_t handle, cublasFillMode_t uplo,
                  cublasDiagType_t diag, int64_t n, cudaDataType typeA, void* A, int64_t lda,
                  void* work, size_t, void*, size_t, int* info) {
  SolverCall call(handle, info);
  call.binary(1, uplo).binary(2, diag).size(3, n).leading(6, lda, n).workspace(work);
  const MatrixPart strict =
      uplo == CUBLAS_FILL_MODE_LOWER ? MatrixPart::StrictLower : MatrixPart::StrictUpper;
  const MatrixPart part = diag == CUBLAS_DIAG_UNIT ? strict : partOf(uplo);
  SolverTypes{{typeA}, {}, kStatuses.notSupported}.dispatch([&]<class T>(T) {
    call.submit([=, triangle = DeviceMatrix<T>(A, n, n, lda)](Run& run, int64_t) {
      return invertTriangle(uplo, diag, triangle.update(run, part));
    });
  });
}

}  // namespace hostwarp::libraries::cusolver
