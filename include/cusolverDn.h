/* cuSOLVER's dense API. */
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include <stdio.h>

#include "cuComplex.h"
#include "cublas_v2.h"
#include "cusolver_common.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cusolverDnContext* cusolverDnHandle_t;
typedef struct cusolverDnParams* cusolverDnParams_t;
typedef struct cusolverDnIRSParams* cusolverDnIRSParams_t;
typedef struct cusolverDnIRSInfos* cusolverDnIRSInfos_t;
typedef struct syevjInfo* syevjInfo_t;
typedef struct gesvdjInfo* gesvdjInfo_t;

typedef enum {
  CUSOLVERDN_GETRF = 0,
  CUSOLVERDN_POTRF = 1,
  CUSOLVERDN_SYEVBATCHED = 2,
} cusolverDnFunction_t;

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t* stream);
cusolverStatus_t cusolverDnSetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t mode);
cusolverStatus_t cusolverDnGetDeterministicMode(cusolverDnHandle_t handle,
                                                cusolverDeterministicMode_t* mode);
cusolverStatus_t cusolverDnSetMathMode(cusolverDnHandle_t handle, cusolverMathMode_t mode);
cusolverStatus_t cusolverDnGetMathMode(cusolverDnHandle_t handle, cusolverMathMode_t* mode);
cusolverStatus_t cusolverDnSetEmulationStrategy(cusolverDnHandle_t handle,
                                                cudaEmulationStrategy strategy);
cusolverStatus_t cusolverDnGetEmulationStrategy(cusolverDnHandle_t handle,
                                                cudaEmulationStrategy* strategy);
cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params);
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params);
cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params, cusolverDnFunction_t function,
                                         cusolverAlgMode_t algorithm);

cusolverStatus_t cusolverDnCreateSyevjInfo(syevjInfo_t* info);
cusolverStatus_t cusolverDnDestroySyevjInfo(syevjInfo_t info);
cusolverStatus_t cusolverDnXsyevjSetTolerance(syevjInfo_t info, double tolerance);
cusolverStatus_t cusolverDnXsyevjSetMaxSweeps(syevjInfo_t info, int sweeps);
cusolverStatus_t cusolverDnXsyevjSetSortEig(syevjInfo_t info, int sorts);
cusolverStatus_t cusolverDnXsyevjGetResidual(cusolverDnHandle_t handle, syevjInfo_t info,
                                             double* residual);
cusolverStatus_t cusolverDnXsyevjGetSweeps(cusolverDnHandle_t handle, syevjInfo_t info,
                                           int* sweeps);

cusolverStatus_t cusolverDnCreateGesvdjInfo(gesvdjInfo_t* info);
cusolverStatus_t cusolverDnDestroyGesvdjInfo(gesvdjInfo_t info);
cusolverStatus_t cusolverDnXgesvdjSetTolerance(gesvdjInfo_t info, double tolerance);
cusolverStatus_t cusolverDnXgesvdjSetMaxSweeps(gesvdjInfo_t info, int sweeps);
cusolverStatus_t cusolverDnXgesvdjSetSortEig(gesvdjInfo_t info, int sorts);
cusolverStatus_t cusolverDnXgesvdjGetResidual(cusolverDnHandle_t handle, gesvdjInfo_t info,
                                              double* residual);
cusolverStatus_t cusolverDnXgesvdjGetSweeps(cusolverDnHandle_t handle, gesvdjInfo_t info,
                                            int* sweeps);

/* P is the letter of the element type T, whose parts are of type R. A symmetric or orthogonal
   matrix becomes Hermitian or unitary in the complex types, and so do the names. */
#define HOSTWARP_TYPED(P, T, R, SY, OR)                                                            \
  cusolverStatus_t cusolverDn##P##potrf_bufferSize(                                                \
      cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, int lda, int* lwork);         \
  cusolverStatus_t cusolverDn##P##potrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,   \
                                        T* A, int lda, T* work, int lwork, int* info);             \
  cusolverStatus_t cusolverDn##P##potrs(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,   \
                                        int nrhs, const T* A, int lda, T* B, int ldb, int* info);  \
  cusolverStatus_t cusolverDn##P##potrfBatched(cusolverDnHandle_t handle, cublasFillMode_t uplo,   \
                                               int n, T* A[], int lda, int* info, int batchSize);  \
  cusolverStatus_t cusolverDn##P##potrsBatched(cusolverDnHandle_t handle, cublasFillMode_t uplo,   \
                                               int n, int nrhs, T* A[], int lda, T* B[], int ldb,  \
                                               int* info, int batchSize);                          \
  cusolverStatus_t cusolverDn##P##potri_bufferSize(                                                \
      cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, int lda, int* lwork);         \
  cusolverStatus_t cusolverDn##P##potri(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,   \
                                        T* A, int lda, T* work, int lwork, int* info);             \
  cusolverStatus_t cusolverDn##P##lauum_bufferSize(                                                \
      cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, int lda, int* lwork);         \
  cusolverStatus_t cusolverDn##P##lauum(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,   \
                                        T* A, int lda, T* work, int lwork, int* info);             \
  cusolverStatus_t cusolverDn##P##getrf_bufferSize(cusolverDnHandle_t handle, int m, int n, T* A,  \
                                                   int lda, int* lwork);                           \
  cusolverStatus_t cusolverDn##P##getrf(cusolverDnHandle_t handle, int m, int n, T* A, int lda,    \
                                        T* work, int* ipiv, int* info);                            \
  cusolverStatus_t cusolverDn##P##getrs(cusolverDnHandle_t handle, cublasOperation_t trans, int n, \
                                        int nrhs, const T* A, int lda, const int* ipiv, T* B,      \
                                        int ldb, int* info);                                       \
  cusolverStatus_t cusolverDn##P##laswp(cusolverDnHandle_t handle, int n, T* A, int lda, int k1,   \
                                        int k2, const int* ipiv, int incx);                        \
  cusolverStatus_t cusolverDn##P##sytrf_bufferSize(cusolverDnHandle_t handle, int n, T* A,         \
                                                   int lda, int* lwork);                           \
  cusolverStatus_t cusolverDn##P##sytrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,   \
                                        T* A, int lda, int* ipiv, T* work, int lwork, int* info);  \
  cusolverStatus_t cusolverDn##P##sytri_bufferSize(cusolverDnHandle_t handle,                      \
                                                   cublasFillMode_t uplo, int n, T* A, int lda,    \
                                                   const int* ipiv, int* lwork);                   \
  cusolverStatus_t cusolverDn##P##sytri(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,   \
                                        T* A, int lda, const int* ipiv, T* work, int lwork,        \
                                        int* info);                                                \
  cusolverStatus_t cusolverDn##P##geqrf_bufferSize(cusolverDnHandle_t handle, int m, int n, T* A,  \
                                                   int lda, int* lwork);                           \
  cusolverStatus_t cusolverDn##P##geqrf(cusolverDnHandle_t handle, int m, int n, T* A, int lda,    \
                                        T* tau, T* work, int lwork, int* info);                    \
  cusolverStatus_t cusolverDn##OR##gqr_bufferSize(cusolverDnHandle_t handle, int m, int n, int k,  \
                                                  const T* A, int lda, const T* tau, int* lwork);  \
  cusolverStatus_t cusolverDn##OR##gqr(cusolverDnHandle_t handle, int m, int n, int k, T* A,       \
                                       int lda, const T* tau, T* work, int lwork, int* info);      \
  cusolverStatus_t cusolverDn##OR##mqr_bufferSize(                                                 \
      cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, int m, int n,     \
      int k, const T* A, int lda, const T* tau, const T* C, int ldc, int* lwork);                  \
  cusolverStatus_t cusolverDn##OR##mqr(                                                            \
      cusolverDnHandle_t handle, cublasSideMode_t side, cublasOperation_t trans, int m, int n,     \
      int k, const T* A, int lda, const T* tau, T* C, int ldc, T* work, int lwork, int* info);     \
  cusolverStatus_t cusolverDn##P##gebrd_bufferSize(cusolverDnHandle_t handle, int m, int n,        \
                                                   int* lwork);                                    \
  cusolverStatus_t cusolverDn##P##gebrd(cusolverDnHandle_t handle, int m, int n, T* A, int lda,    \
                                        R* D, R* E, T* tauq, T* taup, T* work, int lwork,          \
                                        int* info);                                                \
  cusolverStatus_t cusolverDn##OR##gbr_bufferSize(cusolverDnHandle_t handle,                       \
                                                  cublasSideMode_t side, int m, int n, int k,      \
                                                  const T* A, int lda, const T* tau, int* lwork);  \
  cusolverStatus_t cusolverDn##OR##gbr(cusolverDnHandle_t handle, cublasSideMode_t side, int m,    \
                                       int n, int k, T* A, int lda, const T* tau, T* work,         \
                                       int lwork, int* info);                                      \
  cusolverStatus_t cusolverDn##SY##trd_bufferSize(                                                 \
      cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, const T* A, int lda, const R* D,    \
      const R* E, const T* tau, int* lwork);                                                       \
  cusolverStatus_t cusolverDn##SY##trd(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,    \
                                       T* A, int lda, R* D, R* E, T* tau, T* work, int lwork,      \
                                       int* info);                                                 \
  cusolverStatus_t cusolverDn##OR##gtr_bufferSize(cusolverDnHandle_t handle,                       \
                                                  cublasFillMode_t uplo, int n, const T* A,        \
                                                  int lda, const T* tau, int* lwork);              \
  cusolverStatus_t cusolverDn##OR##gtr(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n,    \
                                       T* A, int lda, const T* tau, T* work, int lwork,            \
                                       int* info);                                                 \
  cusolverStatus_t cusolverDn##OR##mtr_bufferSize(                                                 \
      cusolverDnHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,                     \
      cublasOperation_t trans, int m, int n, const T* A, int lda, const T* tau, const T* C,        \
      int ldc, int* lwork);                                                                        \
  cusolverStatus_t cusolverDn##OR##mtr(cusolverDnHandle_t handle, cublasSideMode_t side,           \
                                       cublasFillMode_t uplo, cublasOperation_t trans, int m,      \
                                       int n, T* A, int lda, T* tau, T* C, int ldc, T* work,       \
                                       int lwork, int* info);                                      \
  cusolverStatus_t cusolverDn##P##gesvd_bufferSize(cusolverDnHandle_t handle, int m, int n,        \
                                                   int* lwork);                                    \
  cusolverStatus_t cusolverDn##P##gesvd(                                                           \
      cusolverDnHandle_t handle, signed char jobu, signed char jobvt, int m, int n, T* A, int lda, \
      R* S, T* U, int ldu, T* VT, int ldvt, T* work, int lwork, R* rwork, int* info);              \
  cusolverStatus_t cusolverDn##P##gesvdj_bufferSize(                                               \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ, int m, int n, const T* A,       \
      int lda, const R* S, const T* U, int ldu, const T* V, int ldv, int* lwork,                   \
      gesvdjInfo_t params);                                                                        \
  cusolverStatus_t cusolverDn##P##gesvdj(                                                          \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, int econ, int m, int n, T* A, int lda,    \
      R* S, T* U, int ldu, T* V, int ldv, T* work, int lwork, int* info, gesvdjInfo_t params);     \
  cusolverStatus_t cusolverDn##P##gesvdjBatched_bufferSize(                                        \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, int m, int n, const T* A, int lda,        \
      const R* S, const T* U, int ldu, const T* V, int ldv, int* lwork, gesvdjInfo_t params,       \
      int batchSize);                                                                              \
  cusolverStatus_t cusolverDn##P##gesvdjBatched(                                                   \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, int m, int n, T* A, int lda, R* S, T* U,  \
      int ldu, T* V, int ldv, T* work, int lwork, int* info, gesvdjInfo_t params, int batchSize);  \
  cusolverStatus_t cusolverDn##P##gesvdaStridedBatched_bufferSize(                                 \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, int rank, int m, int n, const T* A,       \
      int lda, long long strideA, const R* S, long long strideS, const T* U, int ldu,              \
      long long strideU, const T* V, int ldv, long long strideV, int* lwork, int batchSize);       \
  cusolverStatus_t cusolverDn##P##gesvdaStridedBatched(                                            \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, int rank, int m, int n, const T* A,       \
      int lda, long long strideA, R* S, long long strideS, T* U, int ldu, long long strideU, T* V, \
      int ldv, long long strideV, T* work, int lwork, int* info, double* residuals,                \
      int batchSize);                                                                              \
  cusolverStatus_t cusolverDn##SY##evd_bufferSize(                                                 \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, const T* A, \
      int lda, const R* W, int* lwork);                                                            \
  cusolverStatus_t cusolverDn##SY##evd(cusolverDnHandle_t handle, cusolverEigMode_t jobz,          \
                                       cublasFillMode_t uplo, int n, T* A, int lda, R* W, T* work, \
                                       int lwork, int* info);                                      \
  cusolverStatus_t cusolverDn##SY##evdx_bufferSize(                                                \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, cusolverEigRange_t range,                 \
      cublasFillMode_t uplo, int n, const T* A, int lda, R vl, R vu, int il, int iu, int* meig,    \
      const R* W, int* lwork);                                                                     \
  cusolverStatus_t cusolverDn##SY##evdx(cusolverDnHandle_t handle, cusolverEigMode_t jobz,         \
                                        cusolverEigRange_t range, cublasFillMode_t uplo, int n,    \
                                        T* A, int lda, R vl, R vu, int il, int iu, int* meig,      \
                                        R* W, T* work, int lwork, int* info);                      \
  cusolverStatus_t cusolverDn##SY##evj_bufferSize(                                                 \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, const T* A, \
      int lda, const R* W, int* lwork, syevjInfo_t params);                                        \
  cusolverStatus_t cusolverDn##SY##evj(cusolverDnHandle_t handle, cusolverEigMode_t jobz,          \
                                       cublasFillMode_t uplo, int n, T* A, int lda, R* W, T* work, \
                                       int lwork, int* info, syevjInfo_t params);                  \
  cusolverStatus_t cusolverDn##SY##evjBatched_bufferSize(                                          \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, const T* A, \
      int lda, const R* W, int* lwork, syevjInfo_t params, int batchSize);                         \
  cusolverStatus_t cusolverDn##SY##evjBatched(                                                     \
      cusolverDnHandle_t handle, cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* A,       \
      int lda, R* W, T* work, int lwork, int* info, syevjInfo_t params, int batchSize);            \
  cusolverStatus_t cusolverDn##SY##gvd_bufferSize(                                                 \
      cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz,                  \
      cublasFillMode_t uplo, int n, const T* A, int lda, const T* B, int ldb, const R* W,          \
      int* lwork);                                                                                 \
  cusolverStatus_t cusolverDn##SY##gvd(cusolverDnHandle_t handle, cusolverEigType_t itype,         \
                                       cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* A, \
                                       int lda, T* B, int ldb, R* W, T* work, int lwork,           \
                                       int* info);                                                 \
  cusolverStatus_t cusolverDn##SY##gvdx_bufferSize(                                                \
      cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz,                  \
      cusolverEigRange_t range, cublasFillMode_t uplo, int n, const T* A, int lda, const T* B,     \
      int ldb, R vl, R vu, int il, int iu, int* meig, const R* W, int* lwork);                     \
  cusolverStatus_t cusolverDn##SY##gvdx(                                                           \
      cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz,                  \
      cusolverEigRange_t range, cublasFillMode_t uplo, int n, T* A, int lda, T* B, int ldb, R vl,  \
      R vu, int il, int iu, int* meig, R* W, T* work, int lwork, int* info);                       \
  cusolverStatus_t cusolverDn##SY##gvj_bufferSize(                                                 \
      cusolverDnHandle_t handle, cusolverEigType_t itype, cusolverEigMode_t jobz,                  \
      cublasFillMode_t uplo, int n, const T* A, int lda, const T* B, int ldb, const R* W,          \
      int* lwork, syevjInfo_t params);                                                             \
  cusolverStatus_t cusolverDn##SY##gvj(cusolverDnHandle_t handle, cusolverEigType_t itype,         \
                                       cusolverEigMode_t jobz, cublasFillMode_t uplo, int n, T* A, \
                                       int lda, T* B, int ldb, R* W, T* work, int lwork,           \
                                       int* info, syevjInfo_t params);
HOSTWARP_TYPED(S, float, float, Ssy, Sor)
HOSTWARP_TYPED(D, double, double, Dsy, Dor)
HOSTWARP_TYPED(C, cuComplex, float, Che, Cun)
HOSTWARP_TYPED(Z, cuDoubleComplex, double, Zhe, Zun)
#undef HOSTWARP_TYPED

/* The second letter is the least precision that the solver may use on the way. */
#define HOSTWARP_REFINED(P, T)                                                                    \
  cusolverStatus_t cusolverDn##P##gesv_bufferSize(cusolverDnHandle_t handle, int n, int nrhs,     \
                                                  T* A, int lda, int* ipiv, T* B, int ldb, T* X,  \
                                                  int ldx, void* work, size_t* workBytes);        \
  cusolverStatus_t cusolverDn##P##gesv(cusolverDnHandle_t handle, int n, int nrhs, T* A, int lda, \
                                       int* ipiv, T* B, int ldb, T* X, int ldx, void* work,       \
                                       size_t workBytes, int* iterations, int* info);             \
  cusolverStatus_t cusolverDn##P##gels_bufferSize(cusolverDnHandle_t handle, int m, int n,        \
                                                  int nrhs, T* A, int lda, T* B, int ldb, T* X,   \
                                                  int ldx, void* work, size_t* workBytes);        \
  cusolverStatus_t cusolverDn##P##gels(cusolverDnHandle_t handle, int m, int n, int nrhs, T* A,   \
                                       int lda, T* B, int ldb, T* X, int ldx, void* work,         \
                                       size_t workBytes, int* iterations, int* info);
HOSTWARP_REFINED(SS, float)
HOSTWARP_REFINED(SH, float)
HOSTWARP_REFINED(SB, float)
HOSTWARP_REFINED(SX, float)
HOSTWARP_REFINED(DD, double)
HOSTWARP_REFINED(DS, double)
HOSTWARP_REFINED(DH, double)
HOSTWARP_REFINED(DB, double)
HOSTWARP_REFINED(DX, double)
HOSTWARP_REFINED(CC, cuComplex)
HOSTWARP_REFINED(CK, cuComplex)
HOSTWARP_REFINED(CE, cuComplex)
HOSTWARP_REFINED(CY, cuComplex)
HOSTWARP_REFINED(ZZ, cuDoubleComplex)
HOSTWARP_REFINED(ZC, cuDoubleComplex)
HOSTWARP_REFINED(ZK, cuDoubleComplex)
HOSTWARP_REFINED(ZE, cuDoubleComplex)
HOSTWARP_REFINED(ZY, cuDoubleComplex)
#undef HOSTWARP_REFINED

/* Their expert forms. */
cusolverStatus_t cusolverDnIRSParamsCreate(cusolverDnIRSParams_t* params);
cusolverStatus_t cusolverDnIRSParamsDestroy(cusolverDnIRSParams_t params);
cusolverStatus_t cusolverDnIRSParamsSetRefinementSolver(cusolverDnIRSParams_t params,
                                                        cusolverIRSRefinement_t method);
cusolverStatus_t cusolverDnIRSParamsSetSolverMainPrecision(cusolverDnIRSParams_t params,
                                                           cusolverPrecType_t precision);
cusolverStatus_t cusolverDnIRSParamsSetSolverLowestPrecision(cusolverDnIRSParams_t params,
                                                             cusolverPrecType_t precision);
cusolverStatus_t cusolverDnIRSParamsSetSolverPrecisions(cusolverDnIRSParams_t params,
                                                        cusolverPrecType_t precision,
                                                        cusolverPrecType_t lowest);
cusolverStatus_t cusolverDnIRSParamsSetTol(cusolverDnIRSParams_t params, double tolerance);
cusolverStatus_t cusolverDnIRSParamsSetTolInner(cusolverDnIRSParams_t params, double tolerance);
cusolverStatus_t cusolverDnIRSParamsSetMaxIters(cusolverDnIRSParams_t params, int iterations);
cusolverStatus_t cusolverDnIRSParamsSetMaxItersInner(cusolverDnIRSParams_t params, int iterations);
cusolverStatus_t cusolverDnIRSParamsGetMaxIters(cusolverDnIRSParams_t params, int* iterations);
cusolverStatus_t cusolverDnIRSParamsEnableFallback(cusolverDnIRSParams_t params);
cusolverStatus_t cusolverDnIRSParamsDisableFallback(cusolverDnIRSParams_t params);
cusolverStatus_t cusolverDnIRSInfosCreate(cusolverDnIRSInfos_t* infos);
cusolverStatus_t cusolverDnIRSInfosDestroy(cusolverDnIRSInfos_t infos);
cusolverStatus_t cusolverDnIRSInfosGetNiters(cusolverDnIRSInfos_t infos, int* iterations);
cusolverStatus_t cusolverDnIRSInfosGetOuterNiters(cusolverDnIRSInfos_t infos, int* iterations);
cusolverStatus_t cusolverDnIRSInfosGetMaxIters(cusolverDnIRSInfos_t infos, int* iterations);
cusolverStatus_t cusolverDnIRSXgesv_bufferSize(cusolverDnHandle_t handle,
                                               cusolverDnIRSParams_t params, int n, int nrhs,
                                               size_t* workBytes);
cusolverStatus_t cusolverDnIRSXgesv(cusolverDnHandle_t handle, cusolverDnIRSParams_t params,
                                    cusolverDnIRSInfos_t infos, int n, int nrhs, void* A, int lda,
                                    void* B, int ldb, void* X, int ldx, void* work,
                                    size_t workBytes, int* iterations, int* info);
cusolverStatus_t cusolverDnIRSXgels_bufferSize(cusolverDnHandle_t handle,
                                               cusolverDnIRSParams_t params, int m, int n, int nrhs,
                                               size_t* workBytes);
cusolverStatus_t cusolverDnIRSXgels(cusolverDnHandle_t handle, cusolverDnIRSParams_t params,
                                    cusolverDnIRSInfos_t infos, int m, int n, int nrhs, void* A,
                                    int lda, void* B, int ldb, void* X, int ldx, void* work,
                                    size_t workBytes, int* iterations, int* info);

/* The forms with 64-bit sizes. */
cusolverStatus_t cusolverDnXpotrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             cublasFillMode_t uplo, int64_t n, cudaDataType typeA,
                                             const void* A, int64_t lda, cudaDataType computeType,
                                             size_t* deviceBytes, size_t* hostBytes);
cusolverStatus_t cusolverDnXpotrf(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  cublasFillMode_t uplo, int64_t n, cudaDataType typeA, void* A,
                                  int64_t lda, cudaDataType computeType, void* deviceBuffer,
                                  size_t deviceBytes, void* hostBuffer, size_t hostBytes,
                                  int* info);
cusolverStatus_t cusolverDnXpotrs(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  cublasFillMode_t uplo, int64_t n, int64_t nrhs,
                                  cudaDataType typeA, const void* A, int64_t lda,
                                  cudaDataType typeB, void* B, int64_t ldb, int* info);
cusolverStatus_t cusolverDnXtrtri_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t uplo,
                                             cublasDiagType_t diag, int64_t n, cudaDataType typeA,
                                             void* A, int64_t lda, size_t* deviceBytes,
                                             size_t* hostBytes);
cusolverStatus_t cusolverDnXtrtri(cusolverDnHandle_t handle, cublasFillMode_t uplo,
                                  cublasDiagType_t diag, int64_t n, cudaDataType typeA, void* A,
                                  int64_t lda, void* deviceBuffer, size_t deviceBytes,
                                  void* hostBuffer, size_t hostBytes, int* info);
cusolverStatus_t cusolverDnXgetrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             int64_t m, int64_t n, cudaDataType typeA,
                                             const void* A, int64_t lda, cudaDataType computeType,
                                             size_t* deviceBytes, size_t* hostBytes);
cusolverStatus_t cusolverDnXgetrf(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m,
                                  int64_t n, cudaDataType typeA, void* A, int64_t lda,
                                  int64_t* ipiv, cudaDataType computeType, void* deviceBuffer,
                                  size_t deviceBytes, void* hostBuffer, size_t hostBytes,
                                  int* info);
cusolverStatus_t cusolverDnXgetrs(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  cublasOperation_t trans, int64_t n, int64_t nrhs,
                                  cudaDataType typeA, const void* A, int64_t lda,
                                  const int64_t* ipiv, cudaDataType typeB, void* B, int64_t ldb,
                                  int* info);
cusolverStatus_t cusolverDnXsytrs_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t uplo,
                                             int64_t n, int64_t nrhs, cudaDataType typeA,
                                             const void* A, int64_t lda, const int64_t* ipiv,
                                             cudaDataType typeB, void* B, int64_t ldb,
                                             size_t* deviceBytes, size_t* hostBytes);
cusolverStatus_t cusolverDnXsytrs(cusolverDnHandle_t handle, cublasFillMode_t uplo, int64_t n,
                                  int64_t nrhs, cudaDataType typeA, const void* A, int64_t lda,
                                  const int64_t* ipiv, cudaDataType typeB, void* B, int64_t ldb,
                                  void* deviceBuffer, size_t deviceBytes, void* hostBuffer,
                                  size_t hostBytes, int* info);
cusolverStatus_t cusolverDnXgeqrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             int64_t m, int64_t n, cudaDataType typeA,
                                             const void* A, int64_t lda, cudaDataType typeTau,
                                             const void* tau, cudaDataType computeType,
                                             size_t* deviceBytes, size_t* hostBytes);
cusolverStatus_t cusolverDnXgeqrf(cusolverDnHandle_t handle, cusolverDnParams_t params, int64_t m,
                                  int64_t n, cudaDataType typeA, void* A, int64_t lda,
                                  cudaDataType typeTau, void* tau, cudaDataType computeType,
                                  void* deviceBuffer, size_t deviceBytes, void* hostBuffer,
                                  size_t hostBytes, int* info);
cusolverStatus_t cusolverDnXlarft_bufferSize(
    cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverDirectMode_t direct,
    cusolverStorevMode_t storev, int64_t n, int64_t k, cudaDataType typeV, const void* V,
    int64_t ldv, cudaDataType typeTau, const void* tau, cudaDataType typeT, void* T, int64_t ldt,
    cudaDataType computeType, size_t* deviceBytes, size_t* hostBytes);
cusolverStatus_t cusolverDnXlarft(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  cusolverDirectMode_t direct, cusolverStorevMode_t storev,
                                  int64_t n, int64_t k, cudaDataType typeV, const void* V,
                                  int64_t ldv, cudaDataType typeTau, const void* tau,
                                  cudaDataType typeT, void* T, int64_t ldt,
                                  cudaDataType computeType, void* deviceBuffer, size_t deviceBytes,
                                  void* hostBuffer, size_t hostBytes);
cusolverStatus_t cusolverDnXsyevd_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             cusolverEigMode_t jobz, cublasFillMode_t uplo,
                                             int64_t n, cudaDataType typeA, const void* A,
                                             int64_t lda, cudaDataType typeW, const void* W,
                                             cudaDataType computeType, size_t* deviceBytes,
                                             size_t* hostBytes);
cusolverStatus_t cusolverDnXsyevd(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n,
                                  cudaDataType typeA, void* A, int64_t lda, cudaDataType typeW,
                                  void* W, cudaDataType computeType, void* deviceBuffer,
                                  size_t deviceBytes, void* hostBuffer, size_t hostBytes,
                                  int* info);
cusolverStatus_t cusolverDnXsyevBatched_bufferSize(cusolverDnHandle_t handle,
                                                   cusolverDnParams_t params,
                                                   cusolverEigMode_t jobz, cublasFillMode_t uplo,
                                                   int64_t n, cudaDataType typeA, const void* A,
                                                   int64_t lda, cudaDataType typeW, const void* W,
                                                   cudaDataType computeType, size_t* deviceBytes,
                                                   size_t* hostBytes, int64_t batchSize);
cusolverStatus_t cusolverDnXsyevBatched(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                        cusolverEigMode_t jobz, cublasFillMode_t uplo, int64_t n,
                                        cudaDataType typeA, void* A, int64_t lda,
                                        cudaDataType typeW, void* W, cudaDataType computeType,
                                        void* deviceBuffer, size_t deviceBytes, void* hostBuffer,
                                        size_t hostBytes, int* info, int64_t batchSize);
cusolverStatus_t cusolverDnXsyevdx_bufferSize(
    cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz,
    cusolverEigRange_t range, cublasFillMode_t uplo, int64_t n, cudaDataType typeA, const void* A,
    int64_t lda, void* vl, void* vu, int64_t il, int64_t iu, int64_t* meig, cudaDataType typeW,
    const void* W, cudaDataType computeType, size_t* deviceBytes, size_t* hostBytes);
cusolverStatus_t cusolverDnXsyevdx(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                   cusolverEigMode_t jobz, cusolverEigRange_t range,
                                   cublasFillMode_t uplo, int64_t n, cudaDataType typeA, void* A,
                                   int64_t lda, void* vl, void* vu, int64_t il, int64_t iu,
                                   int64_t* meig, cudaDataType typeW, void* W,
                                   cudaDataType computeType, void* deviceBuffer, size_t deviceBytes,
                                   void* hostBuffer, size_t hostBytes, int* info);
cusolverStatus_t cusolverDnXgeev_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                            cusolverEigMode_t jobvl, cusolverEigMode_t jobvr,
                                            int64_t n, cudaDataType typeA, const void* A,
                                            int64_t lda, cudaDataType typeW, const void* W,
                                            cudaDataType typeVL, const void* VL, int64_t ldvl,
                                            cudaDataType typeVR, const void* VR, int64_t ldvr,
                                            cudaDataType computeType, size_t* deviceBytes,
                                            size_t* hostBytes);
cusolverStatus_t cusolverDnXgeev(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                 cusolverEigMode_t jobvl, cusolverEigMode_t jobvr, int64_t n,
                                 cudaDataType typeA, void* A, int64_t lda, cudaDataType typeW,
                                 void* W, cudaDataType typeVL, void* VL, int64_t ldvl,
                                 cudaDataType typeVR, void* VR, int64_t ldvr,
                                 cudaDataType computeType, void* deviceBuffer, size_t deviceBytes,
                                 void* hostBuffer, size_t hostBytes, int* info);
cusolverStatus_t cusolverDnXgesvd_bufferSize(
    cusolverDnHandle_t handle, cusolverDnParams_t params, signed char jobu, signed char jobvt,
    int64_t m, int64_t n, cudaDataType typeA, const void* A, int64_t lda, cudaDataType typeS,
    const void* S, cudaDataType typeU, const void* U, int64_t ldu, cudaDataType typeVT,
    const void* VT, int64_t ldvt, cudaDataType computeType, size_t* deviceBytes, size_t* hostBytes);
cusolverStatus_t cusolverDnXgesvd(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                  signed char jobu, signed char jobvt, int64_t m, int64_t n,
                                  cudaDataType typeA, void* A, int64_t lda, cudaDataType typeS,
                                  void* S, cudaDataType typeU, void* U, int64_t ldu,
                                  cudaDataType typeVT, void* VT, int64_t ldvt,
                                  cudaDataType computeType, void* deviceBuffer, size_t deviceBytes,
                                  void* hostBuffer, size_t hostBytes, int* info);
cusolverStatus_t cusolverDnXgesvdp_bufferSize(
    cusolverDnHandle_t handle, cusolverDnParams_t params, cusolverEigMode_t jobz, int econ,
    int64_t m, int64_t n, cudaDataType typeA, const void* A, int64_t lda, cudaDataType typeS,
    const void* S, cudaDataType typeU, const void* U, int64_t ldu, cudaDataType typeV,
    const void* V, int64_t ldv, cudaDataType computeType, size_t* deviceBytes, size_t* hostBytes);
cusolverStatus_t cusolverDnXgesvdp(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                   cusolverEigMode_t jobz, int econ, int64_t m, int64_t n,
                                   cudaDataType typeA, void* A, int64_t lda, cudaDataType typeS,
                                   void* S, cudaDataType typeU, void* U, int64_t ldu,
                                   cudaDataType typeV, void* V, int64_t ldv,
                                   cudaDataType computeType, void* deviceBuffer, size_t deviceBytes,
                                   void* hostBuffer, size_t hostBytes, int* info, double* error);
cusolverStatus_t cusolverDnXgesvdr_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                              signed char jobu, signed char jobv, int64_t m,
                                              int64_t n, int64_t k, int64_t p, int64_t iterations,
                                              cudaDataType typeA, const void* A, int64_t lda,
                                              cudaDataType typeS, const void* S, cudaDataType typeU,
                                              const void* U, int64_t ldu, cudaDataType typeV,
                                              const void* V, int64_t ldv, cudaDataType computeType,
                                              size_t* deviceBytes, size_t* hostBytes);
cusolverStatus_t cusolverDnXgesvdr(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                   signed char jobu, signed char jobv, int64_t m, int64_t n,
                                   int64_t k, int64_t p, int64_t iterations, cudaDataType typeA,
                                   void* A, int64_t lda, cudaDataType typeS, void* S,
                                   cudaDataType typeU, void* U, int64_t ldu, cudaDataType typeV,
                                   void* V, int64_t ldv, cudaDataType computeType,
                                   void* deviceBuffer, size_t deviceBytes, void* hostBuffer,
                                   size_t hostBytes, int* info);

#ifdef __cplusplus
}
#endif

#endif
