// The status and devInfo of cuSOLVER's dense functions when one argument is bad.
// libs: -lcusolver
#include <cusolverDn.h>

#include "argument_sweep.h"

#define SWEEP(name, ...) sweep(#name, cusolverDn##name, {handle, __VA_ARGS__})
#define SIZE(name, ...) MUST(cusolverDn##name##_bufferSize(handle, __VA_ARGS__))

constexpr int m = 5, n = 3, kSlot = 512, kSlots = 12, kBatch = 2;
constexpr auto kLower = CUBLAS_FILL_MODE_LOWER;
constexpr auto kLeft = CUBLAS_SIDE_LEFT;
constexpr auto kPlain = CUBLAS_OP_N;
constexpr auto kVectors = CUSOLVER_EIG_MODE_VECTOR, kValues = CUSOLVER_EIG_MODE_NOVECTOR;
constexpr auto kByIndex = CUSOLVER_EIG_RANGE_I, kByValue = CUSOLVER_EIG_RANGE_V;
constexpr auto kType = CUSOLVER_EIG_TYPE_1;
constexpr auto f64 = CUDA_R_64F;

ArgumentSweep sweep;
cusolverDnHandle_t handle;
double *A, *B, *U, *V, *S, *E, *tau, *work, **As, **Bs;
int *pivots, *info, lwork;
int64_t* wide_pivots;

void factorisations() {
  SWEEP(Dpotrf_bufferSize, kLower, n, A, n, &lwork);
  SWEEP(Dpotrf, kLower, n, A, n, work, lwork, info);
  SWEEP(Dpotrs, kLower, n, 2, A, n, B, n, info);
  SWEEP(DpotrfBatched, kLower, n, As, n, info, kBatch);
  SWEEP(DpotrsBatched, kLower, n, 1, As, n, Bs, n, info, kBatch);
  SIZE(Dpotri, kLower, n, A, n, &lwork);
  SWEEP(Dpotri, kLower, n, A, n, work, lwork, info);
  SIZE(Dlauum, kLower, n, A, n, &lwork);
  SWEEP(Dlauum, kLower, n, A, n, work, lwork, info);
  SIZE(Dgetrf, m, n, A, m, &lwork);
  SWEEP(Dgetrf, kept(m), kept(n), A, m, work, pivots, info);
  SWEEP(Dgetrs, kPlain, n, 2, A, n, nullable(pivots), B, n, nullable(info));
  SIZE(Dsytrf, n, A, n, &lwork);
  SWEEP(Dsytrf, kLower, n, A, n, pivots, work, lwork, info);
}

void reflectors() {
  SIZE(Dgeqrf, m, n, A, m, &lwork);
  SWEEP(Dgeqrf, m, n, A, m, tau, work, lwork, info);
  SIZE(Dorgqr, m, n, n, A, m, tau, &lwork);
  SWEEP(Dorgqr, m, n, n, A, m, tau, nullable(work), lwork, info);
  SIZE(Dormqr, kLeft, kPlain, m, 2, n, A, m, tau, B, m, &lwork);
  SWEEP(Dormqr, kLeft, kPlain, m, 2, n, A, m, tau, B, m, work, lwork, info);
  SIZE(Dgebrd, m, n, &lwork);
  SWEEP(Dgebrd, kept(m), kept(n), A, m, S, E, tau, U, work, lwork, info);
  SIZE(Dorgbr, kLeft, m, n, n, A, m, tau, &lwork);
  SWEEP(Dorgbr, kLeft, m, n, n, A, m, tau, work, lwork, info);
  SIZE(Dsytrd, kLower, n, A, n, S, E, tau, &lwork);
  SWEEP(Dsytrd, kLower, n, A, n, S, E, tau, work, lwork, info);
  SWEEP(Dorgtr_bufferSize, kLower, n, A, n, tau, &lwork);
  SWEEP(Dorgtr, kLower, n, A, n, tau, work, lwork, info);
  SIZE(Dormtr, kLeft, kLower, kPlain, n, 2, A, n, tau, B, n, &lwork);
  SWEEP(Dormtr, kLeft, kLower, kPlain, n, 2, A, n, tau, B, n, work, lwork, info);
}

void singular_values() {
  gesvdjInfo_t jacobi;
  MUST(cusolverDnCreateGesvdjInfo(&jacobi));
  double norms[8];
  SIZE(Dgesvd, m, n, &lwork);
  SWEEP(Dgesvd, 'A', 'A', m, n, A, m, S, U, m, V, n, work, lwork, E, info);
  SWEEP(Dgesvd, 'N', 'O', m, n, A, m, S, U, m, V, n, work, lwork, E, info);
  for (auto job : {kVectors, kValues}) {
    SWEEP(Dgesvdj_bufferSize, job, 1, m, n, A, m, S, U, m, V, n, &lwork, jacobi);
    SWEEP(Dgesvdj, job, 1, m, n, A, m, S, U, m, V, n, work, lwork, info, jacobi);
    SIZE(DgesvdjBatched, job, m, n, A, m, S, U, m, V, n, &lwork, jacobi, kBatch);
    SWEEP(DgesvdjBatched, job, m, n, A, m, S, U, m, V, n, work, lwork, info, jacobi, kBatch);
    SIZE(DgesvdaStridedBatched, job, 2, m, n, A, m, m * n, S, n, U, m, m * n, V, n, n * n, &lwork,
         kBatch);
    SWEEP(DgesvdaStridedBatched, job, 2, m, n, A, m, m * n, S, n, U, m, m * n, V, n, n * n, work,
          lwork, info, norms, kept(kBatch));
  }
}

void eigenvalues() {
  syevjInfo_t jacobi;
  MUST(cusolverDnCreateSyevjInfo(&jacobi));
  int found;
  SWEEP(Dsyevd_bufferSize, kVectors, kLower, n, A, n, S, &lwork);
  SWEEP(Dsyevd, kVectors, kLower, n, A, n, S, nullable(work), lwork, nullable(info));
  SWEEP(Dsygvd_bufferSize, kType, kVectors, kLower, n, A, n, B, n, S, &lwork);
  SWEEP(Dsygvd, kType, kVectors, kLower, n, A, n, B, n, S, work, lwork, info);
  for (auto range : {kByIndex, kByValue}) {
    SWEEP(Dsyevdx_bufferSize, kVectors, range, kLower, n, A, n, 0., 99., 1, 2, &found, S, &lwork);
    SWEEP(Dsyevdx, kVectors, range, kLower, n, A, n, 0., 99., 1, 2, &found, S, work, lwork, info);
    SWEEP(Dsygvdx_bufferSize, kType, kVectors, range, kLower, n, A, n, B, n, 0., 99., 1, 2, &found,
          S, &lwork);
    SWEEP(Dsygvdx, kType, kVectors, range, kLower, n, A, n, B, n, 0., 99., 1, 2, &found, S, work,
          lwork, info);
  }
  SWEEP(Dsyevj_bufferSize, kVectors, kLower, n, A, n, S, &lwork, jacobi);
  SWEEP(Dsyevj, kVectors, kLower, n, A, n, S, work, lwork, info, jacobi);
  SWEEP(DsyevjBatched_bufferSize, kVectors, kLower, n, A, n, S, &lwork, jacobi, kBatch);
  SWEEP(DsyevjBatched, kVectors, kLower, kept(n), A, n, S, work, lwork, info, jacobi, kBatch);
  SWEEP(Dsygvj_bufferSize, kType, kVectors, kLower, n, A, n, B, n, S, &lwork, jacobi);
  SWEEP(Dsygvj, kType, kVectors, kLower, n, A, n, B, n, S, work, lwork, info, jacobi);
}

void refined_solvers() {
  size_t bytes;
  int steps;
  SWEEP(DSgesv_bufferSize, n, 2, A, n, pivots, B, n, U, n, work, &bytes);
  SWEEP(DSgesv, n, kept(2), A, n, pivots, B, n, U, n, work, bytes, &steps, info);
  SWEEP(DSgels_bufferSize, m, n, 2, A, m, B, m, U, n, work, &bytes);
  SWEEP(DSgels, m, n, 2, A, m, B, m, U, n, work, kept(bytes), &steps, info);
}

// The expert forms, whose options must fit together.
void expert_solvers() {
  cusolverDnIRSParams_t options;
  cusolverDnIRSInfos_t infos;
  size_t bytes = 1 << 23;
  int steps;
  MUST(cusolverDnIRSInfosCreate(&infos));
  auto solve = [&](int sides) {
    sweep.prepare();
    return static_cast<int>(cusolverDnIRSXgesv(handle, options, infos, n, sides, A, n, B, n, U, n,
                                               work, bytes, &steps, info));
  };
  MUST(cusolverDnIRSParamsCreate(&options));
  MUST(cusolverDnIRSParamsGetMaxIters(options, &steps));
  show("most steps", steps);
  show("no options", solve(1));
  MUST(cusolverDnIRSParamsSetSolverPrecisions(options, CUSOLVER_R_64F, CUSOLVER_R_32F));
  show("no method", solve(1));
  for (auto method :
       {CUSOLVER_IRS_REFINE_NONE, CUSOLVER_IRS_REFINE_GMRES, CUSOLVER_IRS_REFINE_CLASSICAL_GMRES,
        CUSOLVER_IRS_REFINE_GMRES_GMRES, CUSOLVER_IRS_REFINE_CLASSICAL}) {
    MUST(cusolverDnIRSParamsSetRefinementSolver(options, method));
    show("method", solve(1), solve(2));
  }
  for (auto main :
       {CUSOLVER_R_16F, CUSOLVER_C_32F, CUSOLVER_C_64F, CUSOLVER_R_32F, CUSOLVER_R_64F}) {
    std::vector<int> answers;
    for (int first : {CUSOLVER_C_8I, CUSOLVER_R_8I}) {
      for (int lowest = first + 6; lowest > first; --lowest) {
        MUST(cusolverDnIRSParamsSetSolverPrecisions(options, main,
                                                    static_cast<cusolverPrecType_t>(lowest)));
        answers.push_back(solve(1));
      }
    }
    show("precisions", answers);
  }
  MUST(cusolverDnIRSParamsSetSolverLowestPrecision(options, CUSOLVER_R_32F));
  SWEEP(IRSXgesv, nullable(options), nullable(infos), n, kept(2), A, n, B, n, U, n, work,
        kept(bytes), &steps, info);
  SWEEP(IRSXgels, nullable(options), nullable(infos), m, n, 2, A, m, B, m, U, n, work, kept(bytes),
        &steps, info);
  MUST(cusolverDnIRSInfosDestroy(infos));
  MUST(cusolverDnIRSParamsDestroy(options));
}

void wide_forms() {
  cusolverDnParams_t params;
  MUST(cusolverDnCreateParams(&params));
  static char host_work[1 << 24];
  size_t device = 0, host = 0;
  double low = 0, high = 99, error;
  int64_t found;
#define SWEEP_BOTH(name, ...)                            \
  SWEEP(name##_bufferSize, __VA_ARGS__, &device, &host); \
  SWEEP(name, __VA_ARGS__, work, device, host_work, kept(host), info)
  SWEEP_BOTH(Xpotrf, params, kLower, n, kept(f64), A, n, kept(f64));
  SWEEP(Xpotrs, params, kLower, n, 2, f64, A, n, f64, B, n, info);
  SIZE(Xgetrf, params, m, n, f64, A, m, f64, &device, &host);
  SWEEP(Xgetrf, params, kept(m), kept(n), kept(f64), A, m, wide_pivots, kept(f64), work, device,
        host_work, kept(host), info);
  SWEEP(Xgetrs, params, kPlain, n, 2, f64, A, n, wide_pivots, f64, B, n, info);
  SWEEP_BOTH(Xtrtri, kLower, CUBLAS_DIAG_NON_UNIT, n, f64, A, n);
  SWEEP_BOTH(Xsytrs, kLower, n, 2, f64, A, n, wide_pivots, f64, B, n);
  SWEEP_BOTH(Xgeqrf, params, m, n, f64, A, m, f64, tau, f64);
  SIZE(Xlarft, params, CUBLAS_DIRECT_FORWARD, CUBLAS_STOREV_COLUMNWISE, m, n, f64, A, m, f64, tau,
       f64, U, n, f64, &device, &host);
  SWEEP(Xlarft, params, kept(CUBLAS_DIRECT_FORWARD), CUBLAS_STOREV_COLUMNWISE, m, kept(n), f64, A,
        kept(m + 3), f64, tau, f64, U, kept(n), f64, work, device, host_work, kept(host));
  SWEEP_BOTH(Xsyevd, params, kVectors, kLower, n, f64, A, n, f64, S, f64);
  SWEEP_BOTH(Xsyevdx, params, kVectors, kByIndex, kLower, n, f64, A, n, &low, &high, 1, 2, &found,
             f64, S, f64);
  SWEEP(XsyevBatched_bufferSize, params, kVectors, kLower, n, f64, A, n, f64, S, f64, &device,
        &host, kBatch);
  SWEEP(XsyevBatched, params, kVectors, kLower, n, f64, A, n, f64, S, f64, work, device, host_work,
        kept(host), info, kBatch);
  SWEEP_BOTH(Xgeev, params, kept(kValues), kept(kVectors), n, f64, A, kept(n), f64, S, f64, U, n,
             f64, V, n, f64);
  SWEEP_BOTH(Xgesvd, params, 'A', 'A', m, n, f64, A, m, f64, S, f64, U, m, f64, V, n, f64);
  SWEEP(Xgesvdp_bufferSize, params, kVectors, 1, m, n, f64, A, m, f64, S, f64, U, m, f64, V, n, f64,
        &device, &host);
  SWEEP(Xgesvdp, params, kVectors, 1, kept(m), kept(n), f64, A, m, f64, S, f64, U, m, f64, V, n,
        f64, work, device, host_work, kept(host), info, &error);
  SWEEP_BOTH(Xgesvdr, params, 'S', 'S', m, n, 1, 1, 2, kept(f64), A, m, kept(f64), S, kept(f64), U,
             m, kept(f64), V, n, kept(f64));
}

int main() {
  MUST(cusolverDnCreate(&handle));
  // Read with a leading dimension of n, each slot starts with a positive definite matrix.
  std::vector<double> values(kSlot * kSlots);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = i % kSlot % (n + 1) ? 1.0 / (2 + i % kSlot) : 4.0 + i % 7;
  A = device_zeros<double>(values.size());
  B = A + kSlot, U = B + kSlot, V = U + kSlot, S = V + kSlot, E = S + kSlot, tau = E + kSlot;
  work = device_zeros<double>(1 << 21);
  As = pinned_zeros<double*>(kSlots), Bs = As + 6;
  for (int i = 0; i < kSlots; ++i) As[i] = A + i * kSlot;
  pivots = pinned_zeros<int>(16), wide_pivots = pinned_zeros<int64_t>(16);
  info = device_zeros<int>(16);
  sweep.prepare = [&] {
    MUST(cudaMemcpy(A, values.data(), values.size() * sizeof(double), cudaMemcpyHostToDevice));
    MUST(cudaMemset(info, 0, sizeof(int)));
    for (int i = 0; i < 16; ++i) wide_pivots[i] = pivots[i] = i + 1;
  };
  // A positive devInfo is about the matrix, which a changed size has scrambled.
  sweep.observe = [] {
    const int value = download(info, 1)[0];
    return value < 0 ? "/" + std::to_string(value) : "";
  };
  factorisations();
  reflectors();
  singular_values();
  eigenvalues();
  refined_solvers();
  expert_solvers();
  wide_forms();
  show("no handle", static_cast<int>(cusolverDnDgetrf(nullptr, m, n, A, m, work, pivots, info)),
       static_cast<int>(cusolverDnDsyevd_bufferSize(nullptr, kValues, kLower, n, A, n, S, &lwork)));
}
