/* cublasXt: the routines of level 3 on matrices that may be in host memory. */
#ifndef CUBLAS_XT_H_
#define CUBLAS_XT_H_

#include "cublas_v2.h"

typedef struct cublasXtContext* cublasXtHandle_t;

typedef enum {
  CUBLASXT_PINNING_DISABLED = 0,
  CUBLASXT_PINNING_ENABLED = 1
} cublasXtPinnedMemMode_t;

typedef enum {
  CUBLASXT_FLOAT = 0,
  CUBLASXT_DOUBLE = 1,
  CUBLASXT_COMPLEX = 2,
  CUBLASXT_DOUBLECOMPLEX = 3
} cublasXtOpType_t;

typedef enum {
  CUBLASXT_GEMM = 0,
  CUBLASXT_SYRK = 1,
  CUBLASXT_HERK = 2,
  CUBLASXT_SYMM = 3,
  CUBLASXT_HEMM = 4,
  CUBLASXT_TRSM = 5,
  CUBLASXT_SYR2K = 6,
  CUBLASXT_HER2K = 7,
  CUBLASXT_SPMM = 8,
  CUBLASXT_SYRKX = 9,
  CUBLASXT_HERKX = 10,
  CUBLASXT_TRMM = 11,
  CUBLASXT_ROUTINE_MAX = 12
} cublasXtBlasOp_t;

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle);
cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
cublasStatus_t cublasXtGetNumBoards(int count, int devices[], int* boards);
cublasStatus_t cublasXtMaxBoards(int* boards);
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]);
cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int blockDim);
cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int* blockDim);
cublasStatus_t cublasXtSetPinningMemMode(cublasXtHandle_t handle, cublasXtPinnedMemMode_t mode);
cublasStatus_t cublasXtGetPinningMemMode(cublasXtHandle_t handle, cublasXtPinnedMemMode_t* mode);
cublasStatus_t cublasXtSetCpuRoutine(cublasXtHandle_t handle, cublasXtBlasOp_t routine,
                                     cublasXtOpType_t type, void* function);
cublasStatus_t cublasXtSetCpuRatio(cublasXtHandle_t handle, cublasXtBlasOp_t routine,
                                   cublasXtOpType_t type, float ratio);

/* clang-format off */
#define Routine_(name, ...) cublasStatus_t cublasXt##name(cublasXtHandle_t handle, __VA_ARGS__);
#define AlphaA_(Scale, T) const Scale* alpha, const T* A, size_t lda
#define BetaC_(Scale, T) const Scale* beta, T* C, size_t ldc
#define RankK_ cublasFillMode_t uplo, cublasOperation_t trans, size_t n, size_t k
#define Sided_ cublasSideMode_t side, cublasFillMode_t uplo
#define Triangle_ Sided_, cublasOperation_t trans, cublasDiagType_t diag, size_t m, size_t n
#define Symmetric_(symm, syrk, syr2k, syrkx, T, Scale) \
  Routine_(symm, Sided_, size_t m, size_t n, AlphaA_(T, T), const T* B, size_t ldb, BetaC_(T, T)) \
  Routine_(syrk, RankK_, AlphaA_(Scale, T), BetaC_(Scale, T)) \
  Routine_(syr2k, RankK_, AlphaA_(T, T), const T* B, size_t ldb, BetaC_(Scale, T)) \
  Routine_(syrkx, RankK_, AlphaA_(T, T), const T* B, size_t ldb, BetaC_(Scale, T))
#define Routines_(P, T) \
  Routine_(P##gemm, cublasOperation_t transa, cublasOperation_t transb, size_t m, size_t n, \
           size_t k, AlphaA_(T, T), const T* B, size_t ldb, BetaC_(T, T)) \
  Routine_(P##trsm, Triangle_, AlphaA_(T, T), T* B, size_t ldb) \
  Routine_(P##trmm, Triangle_, AlphaA_(T, T), const T* B, size_t ldb, T* C, size_t ldc) \
  Symmetric_(P##symm, P##syrk, P##syr2k, P##syrkx, T, T)
Routines_(S, float)
Routines_(D, double)
Routines_(C, cuComplex)
Routines_(Z, cuDoubleComplex)
Symmetric_(Chemm, Cherk, Cher2k, Cherkx, cuComplex, float)
Symmetric_(Zhemm, Zherk, Zher2k, Zherkx, cuDoubleComplex, double)
#undef Routine_
#undef AlphaA_
#undef BetaC_
#undef RankK_
#undef Sided_
#undef Triangle_
#undef Symmetric_
#undef Routines_
/* clang-format on */

#ifdef __cplusplus
}
#endif

#endif
