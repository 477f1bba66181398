// gesv and gels. NVIDIA's factor in a lower precision and then refine. These work in the full
// precision from the start, so they take no steps of refinement.
#include "libraries/cusolver/lu.h"
#include "libraries/cusolver/routines.h"
#include "libraries/cusolver/solver_call.h"

namespace hostwarp::libraries::cusolver {
namespace {

// What the GPU gives for a singular matrix, in place of the count of steps.
constexpr int kGesvFailed = -5, kGelsFailed = -3;

void checkSquare(SolverCall& call, int n, int nrhs, int lda, int ldb, int ldx) {
  call.failingWith(CUSOLVER_STATUS_IRS_PARAMS_INVALID).size(1, n).size(2, nrhs);
  call.leading(4, lda, n).leading(7, ldb, n).leading(9, ldx, n);
}

void checkTall(SolverCall& call, int m, int n, int nrhs, int lda, int ldb, int ldx) {
  call.failingWith(CUSOLVER_STATUS_IRS_PARAMS_INVALID).size(1, m).check(2, n >= 0 && n <= m);
  call.size(3, nrhs).leading(5, lda, m).leading(7, ldb, m).leading(9, ldx, n);
}

void gesvSize(cusolverDnHandle_t handle, int n, int nrhs, void*, int lda, int*, void*, int ldb,
              void*, int ldx, void*, size_t* bytes) {
  SolverCall call(handle, nullptr);
  checkSquare(call, n, nrhs, lda, ldb, ldx);
  onHost(bytes) = kWorkspace;
}

void gelsSize(cusolverDnHandle_t handle, int m, int n, int nrhs, void*, int lda, void*, int ldb,
              void*, int ldx, void*, size_t* bytes) {
  SolverCall call(handle, nullptr);
  checkTall(call, m, n, nrhs, lda, ldb, ldx);
  onHost(bytes) = kWorkspace;
}

template <class T>
void gesv(cusolverDnHandle_t handle, int n, int nrhs, T* A, int lda, int* ipiv, T* B, int ldb, T* X,
          int ldx, void* work, size_t bytes, int* steps, int* info) {
  SolverCall call(handle, info);
  checkSquare(call.needingInfo(), n, nrhs, lda, ldb, ldx);
  require(bytes >= kWorkspace, CUSOLVER_STATUS_INVALID_WORKSPACE);
  onHost(steps) = 0;
  call.workspace(work).runAndWait([&](Run& run, int64_t) {
    const DeviceMatrix<T> given(A, n, n, lda);
    const OwnedMatrix<T> factors(given.read(run));
    const Scratch<int> pivots(n + 1);
    if (factorLu(run, factors, pivots.data()) != 0) {
      *steps = kGesvFailed;
      given.write(run).assign(factors);
    }
    if (ipiv) std::copy_n(pivots.data(), n, run.write(ipiv, contiguous(n)));
    const Matrix<T> b = DeviceMatrix<T>(B, n, nrhs, ldb).read(run),
                    x = DeviceMatrix<T>(X, n, nrhs, ldx).write(run);
    x.assign(b);
    solveLu(run, CUBLAS_OP_N, factors, pivots.data(), x);
    return 0;
  });
}

template <class T>
void gels(cusolverDnHandle_t handle, int m, int n, int nrhs, T* A, int lda, T* B, int ldb, T* X,
          int ldx, void* work, size_t bytes, int* steps, int* info) {
  SolverCall call(handle, info);
  checkTall(call.needingInfo(), m, n, nrhs, lda, ldb, ldx);
  require(bytes >= kWorkspace, CUSOLVER_STATUS_INVALID_WORKSPACE);
  onHost(steps) = 0;
  call.workspace(work).runAndWait([&](Run& run, int64_t) {
    const OwnedMatrix<T> a(DeviceMatrix<T>(A, m, n, lda).read(run)),
        b(DeviceMatrix<T>(B, m, nrhs, ldb).read(run));
    const int zero = lapack::withWorkspace<T>([&](auto... rest) {
      lapack::gels<T>('N', m, n, nrhs, a.data, a.ld, b.data, b.ld, rest...);
    });
    if (zero != 0) {
      *steps = kGelsFailed;
      return -int{CUSOLVER_STATUS_IRS_MATRIX_SINGULAR};
    }
    DeviceMatrix<T>(X, n, nrhs, ldx).write(run).assign(b);
    return 0;
  });
}

#define HOSTWARP_REFINED(precisions, T)                               \
  HOSTWARP_DEFINE(cusolverDn##precisions##gesv_bufferSize, gesvSize); \
  HOSTWARP_DEFINE(cusolverDn##precisions##gels_bufferSize, gelsSize); \
  HOSTWARP_DEFINE(cusolverDn##precisions##gesv, gesv<T>);             \
  HOSTWARP_DEFINE(cusolverDn##precisions##gels, gels<T>)
HOSTWARP_REFINED(SS, float);
HOSTWARP_REFINED(SH, float);
HOSTWARP_REFINED(SB, float);
HOSTWARP_REFINED(SX, float);
HOSTWARP_REFINED(DD, double);
HOSTWARP_REFINED(DS, double);
HOSTWARP_REFINED(DH, double);
HOSTWARP_REFINED(DB, double);
HOSTWARP_REFINED(DX, double);
HOSTWARP_REFINED(CC, ComplexFloat);
HOSTWARP_REFINED(CK, ComplexFloat);
HOSTWARP_REFINED(CE, ComplexFloat);
HOSTWARP_REFINED(CY, ComplexFloat);
HOSTWARP_REFINED(ZZ, ComplexDouble);
HOSTWARP_REFINED(ZC, ComplexDouble);
HOSTWARP_REFINED(ZK, ComplexDouble);
HOSTWARP_REFINED(ZE, ComplexDouble);
HOSTWARP_REFINED(ZY, ComplexDouble);

}  // namespace
}  // namespace hostwarp::libraries::cusolver
