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
void gesv(cusolverDnHandle_t handle, int n, int nrhs, void* A, int lda, int* ipiv, void* B, int ldb,
          void* X, int ldx, void* work, size_t bytes, int* steps, int* info) {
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
void gels(cusolverDnHandle_t handle, int m, int n, int nrhs, void* A, int lda, void* B, int ldb,
          void* X, int ldx, void* work, size_t bytes, int* steps, int* info) {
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

// The options of the expert forms. Only the main precision changes a result here.
struct RefinementParams {
  int precision = 0, lowestPrecision = 0;
  cusolverIRSRefinement_t method = CUSOLVER_IRS_REFINE_NOT_SET;
  int mostSteps = 50;
};
using AllOptions =
    Handles<RefinementParams, cusolverDnIRSParams_t, CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED>;

struct RefinementInfo {
  int steps = 0, mostSteps = 0;
};
using Outcomes =
    Handles<RefinementInfo, cusolverDnIRSInfos_t, CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED>;

cudaDataType checkedType(const RefinementParams& options, int nrhs) {
  const auto [precision, lowest, method, steps] = options;
  const bool isReal = precision == CUSOLVER_R_64F || precision == CUSOLVER_R_32F;
  const bool isDouble = precision == CUSOLVER_R_64F || precision == CUSOLVER_C_64F;
  // The precisions of each kind are numbered from the highest down.
  require((isReal || isDouble || precision == CUSOLVER_C_32F) && lowest >= precision &&
              lowest <= (isReal ? CUSOLVER_R_TF32 : CUSOLVER_C_TF32),
          CUSOLVER_STATUS_IRS_PARAMS_INVALID_PREC);
  require(method >= CUSOLVER_IRS_REFINE_NONE && method <= CUSOLVER_IRS_REFINE_GMRES_NOPCOND,
          CUSOLVER_STATUS_IRS_PARAMS_INVALID_REFINE);
  require(nrhs <= 1 || method <= CUSOLVER_IRS_REFINE_CLASSICAL, CUSOLVER_STATUS_IRS_NOT_SUPPORTED);
  if (isReal) return isDouble ? CUDA_R_64F : CUDA_R_32F;
  return isDouble ? CUDA_C_64F : CUDA_C_32F;
}

// Calls solve(a zero of the element type), and keeps its count of steps.
template <class Solve>
void solveAsExpert(cusolverDnIRSParams_t params, cusolverDnIRSInfos_t infos, int nrhs,
                   const int* steps, Solve solve) {
  const RefinementParams options = *AllOptions::get(params);
  const auto outcome = Outcomes::get(infos);
  SolverTypes{{checkedType(options, nrhs)}}.dispatch(solve);
  *outcome = {*steps, options.mostSteps};
}

template <class Value, Value RefinementParams::* kField>
void set(cusolverDnIRSParams_t params, Value value) {
  (*AllOptions::get(params)).*kField = value;
}

template <class... Values>
void ignore(cusolverDnIRSParams_t params, Values... /*values*/) {
  AllOptions::get(params);
}

template <int RefinementInfo::* kField>
void get(cusolverDnIRSInfos_t infos, int* value) {
  onHost(value) = (*Outcomes::get(infos)).*kField;
}

}  // namespace

HOSTWARP_FUNCTION(cusolverDnIRSParamsCreate, cusolverDnIRSParams_t* params) {
  onHost(params) = AllOptions::create();
}
HOSTWARP_FUNCTION(cusolverDnIRSParamsDestroy, cusolverDnIRSParams_t params) {
  AllOptions::destroy(params);
}
HOSTWARP_FUNCTION(cusolverDnIRSInfosCreate, cusolverDnIRSInfos_t* infos) {
  onHost(infos) = Outcomes::create();
}
HOSTWARP_FUNCTION(cusolverDnIRSInfosDestroy, cusolverDnIRSInfos_t infos) {
  Outcomes::destroy(infos);
}

HOSTWARP_DEFINE(cusolverDnIRSParamsSetRefinementSolver,
                set<cusolverIRSRefinement_t, &RefinementParams::method>);
HOSTWARP_DEFINE(cusolverDnIRSParamsSetSolverMainPrecision, set<int, &RefinementParams::precision>);
HOSTWARP_DEFINE(cusolverDnIRSParamsSetSolverLowestPrecision,
                set<int, &RefinementParams::lowestPrecision>);
HOSTWARP_DEFINE(cusolverDnIRSParamsSetMaxIters, set<int, &RefinementParams::mostSteps>);
HOSTWARP_DEFINE(cusolverDnIRSParamsSetMaxItersInner, ignore<int>);
HOSTWARP_DEFINE(cusolverDnIRSParamsSetTol, ignore<double>);
HOSTWARP_DEFINE(cusolverDnIRSParamsSetTolInner, ignore<double>);
HOSTWARP_DEFINE(cusolverDnIRSParamsEnableFallback, ignore<>);
HOSTWARP_DEFINE(cusolverDnIRSParamsDisableFallback, ignore<>);
HOSTWARP_DEFINE(cusolverDnIRSInfosGetNiters, get<&RefinementInfo::steps>);
HOSTWARP_DEFINE(cusolverDnIRSInfosGetOuterNiters, get<&RefinementInfo::steps>);
HOSTWARP_DEFINE(cusolverDnIRSInfosGetMaxIters, get<&RefinementInfo::mostSteps>);

HOSTWARP_FUNCTION(cusolverDnIRSParamsSetSolverPrecisions, cusolverDnIRSParams_t params,
                  cusolverPrecType_t precision, cusolverPrecType_t lowest) {
  const auto options = AllOptions::get(params);
  options->precision = precision;
  options->lowestPrecision = lowest;
}

HOSTWARP_FUNCTION(cusolverDnIRSParamsGetMaxIters, cusolverDnIRSParams_t params, int* steps) {
  onHost(steps) = AllOptions::get(params)->mostSteps;
}

HOSTWARP_FUNCTION(cusolverDnIRSXgels_bufferSize, cusolverDnHandle_t handle,
                  cusolverDnIRSParams_t params, int m, int n, int nrhs, size_t* bytes) {
  checkedType(*AllOptions::get(params), nrhs);
  gelsSize(handle, m, n, nrhs, nullptr, INT_MAX, nullptr, INT_MAX, nullptr, INT_MAX, nullptr,
           bytes);
}

HOSTWARP_FUNCTION(cusolverDnIRSXgesv_bufferSize, cusolverDnHandle_t handle,
                  cusolverDnIRSParams_t params, int n, int nrhs, size_t* bytes) {
  body::cusolverDnIRSXgels_bufferSize(handle, params, n, n, nrhs, bytes);
}

HOSTWARP_FUNCTION(cusolverDnIRSXgesv, cusolverDnHandle_t handle, cusolverDnIRSParams_t params,
                  cusolverDnIRSInfos_t infos, int n, int nrhs, void* A, int lda, void* B, int ldb,
                  void* X, int ldx, void* work, size_t bytes, int* steps, int* info) {
  SolverCall call(handle, info);
  call.failingWith(CUSOLVER_STATUS_SUCCESS)
      .size(4, n)
      .size(5, nrhs)
      .leading(7, lda, n)
      .leading(10, ldb, n)
      .leading(12, ldx, n);
  solveAsExpert(params, infos, nrhs, steps, [&]<class T>(T) {
    gesv<T>(handle, n, nrhs, A, lda, nullptr, B, ldb, X, ldx, work, bytes, steps, info);
  });
}

HOSTWARP_FUNCTION(cusolverDnIRSXgels, cusolverDnHandle_t handle, cusolverDnIRSParams_t params,
                  cusolverDnIRSInfos_t infos, int m, int n, int nrhs, void* A, int lda, void* B,
                  int ldb, void* X, int ldx, void* work, size_t bytes, int* steps, int* info) {
  SolverCall call(handle, info);
  call.failingWith(CUSOLVER_STATUS_SUCCESS).size(4, m);
  call.failingWith(CUSOLVER_STATUS_IRS_NOT_SUPPORTED).check(5, n >= 0 && n <= m);
  call.failingWith(CUSOLVER_STATUS_SUCCESS)
      .size(6, nrhs)
      .leading(8, lda, m)
      .leading(11, ldb, m)
      .leading(13, ldx, n);
  solveAsExpert(params, infos, nrhs, steps, [&]<class T>(T) {
    gels<T>(handle, m, n, nrhs, A, lda, B, ldb, X, ldx, work, bytes, steps, info);
  });
}

}  // namespace hostwarp::libraries::cusolver
