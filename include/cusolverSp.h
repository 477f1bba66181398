/* cuSOLVER's sparse API: the solvers that take one call, and the batched QR. */
#ifndef CUSOLVERSP_H_
#define CUSOLVERSP_H_

#include "cublas_v2.h"
#include "cusolver_common.h"
#include "cusparse.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cusolverSpContext* cusolverSpHandle_t;
typedef struct csrqrInfo* csrqrInfo_t;

cusolverStatus_t cusolverSpCreate(cusolverSpHandle_t* handle);
cusolverStatus_t cusolverSpDestroy(cusolverSpHandle_t handle);
cusolverStatus_t cusolverSpSetStream(cusolverSpHandle_t handle, cudaStream_t stream);
cusolverStatus_t cusolverSpGetStream(cusolverSpHandle_t handle, cudaStream_t* stream);
cusolverStatus_t cusolverSpCreateCsrqrInfo(csrqrInfo_t* info);
cusolverStatus_t cusolverSpDestroyCsrqrInfo(csrqrInfo_t info);
cusolverStatus_t cusolverSpXcsrqrAnalysisBatched(cusolverSpHandle_t handle, int m, int n, int nnz,
                                                 const cusparseMatDescr_t descr,
                                                 const int* rowOffsets, const int* columns,
                                                 csrqrInfo_t info);

/* P is the letter of the element type T, whose parts are of type R. */
#define HOSTWARP_TYPED(P, T, R)                                                                    \
  cusolverStatus_t cusolverSp##P##csrlsvqr(cusolverSpHandle_t handle, int m, int nnz,              \
                                           const cusparseMatDescr_t descr, const T* values,        \
                                           const int* rowOffsets, const int* columns, const T* b,  \
                                           R tol, int reorder, T* x, int* singularity);            \
  cusolverStatus_t cusolverSp##P##csrlsvchol(                                                      \
      cusolverSpHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr, const T* values,  \
      const int* rowOffsets, const int* columns, const T* b, R tol, int reorder, T* x,             \
      int* singularity);                                                                           \
  cusolverStatus_t cusolverSp##P##csrlsvqrHost(                                                    \
      cusolverSpHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr, const T* values,  \
      const int* rowOffsets, const int* columns, const T* b, R tol, int reorder, T* x,             \
      int* singularity);                                                                           \
  cusolverStatus_t cusolverSp##P##csrlsvcholHost(                                                  \
      cusolverSpHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr, const T* values,  \
      const int* rowOffsets, const int* columns, const T* b, R tol, int reorder, T* x,             \
      int* singularity);                                                                           \
  cusolverStatus_t cusolverSp##P##csrlsvluHost(                                                    \
      cusolverSpHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr, const T* values,  \
      const int* rowOffsets, const int* columns, const T* b, R tol, int reorder, T* x,             \
      int* singularity);                                                                           \
  cusolverStatus_t cusolverSp##P##csreigvsi(cusolverSpHandle_t handle, int m, int nnz,             \
                                            const cusparseMatDescr_t descr, const T* values,       \
                                            const int* rowOffsets, const int* columns, T mu0,      \
                                            const T* x0, int maxIterations, R tol, T* mu, T* x);   \
  cusolverStatus_t cusolverSp##P##csreigvsiHost(                                                   \
      cusolverSpHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr, const T* values,  \
      const int* rowOffsets, const int* columns, T mu0, const T* x0, int maxIterations, R tol,     \
      T* mu, T* x);                                                                                \
  cusolverStatus_t cusolverSp##P##csrqrBufferInfoBatched(                                          \
      cusolverSpHandle_t handle, int m, int n, int nnz, const cusparseMatDescr_t descr,            \
      const T* values, const int* rowOffsets, const int* columns, int batchSize, csrqrInfo_t info, \
      size_t* internalBytes, size_t* bufferBytes);                                                 \
  cusolverStatus_t cusolverSp##P##csrqrsvBatched(                                                  \
      cusolverSpHandle_t handle, int m, int n, int nnz, const cusparseMatDescr_t descr,            \
      const T* values, const int* rowOffsets, const int* columns, const T* b, T* x, int batchSize, \
      csrqrInfo_t info, void* buffer);
HOSTWARP_TYPED(S, float, float)
HOSTWARP_TYPED(D, double, double)
HOSTWARP_TYPED(C, cuComplex, float)
HOSTWARP_TYPED(Z, cuDoubleComplex, double)
#undef HOSTWARP_TYPED

#ifdef __cplusplus
}
#endif

#endif
