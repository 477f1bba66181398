/* cuSPARSE: the generic API, and the older functions that take bare arrays. */
#ifndef CUSPARSE_H_
#define CUSPARSE_H_

#include <stdint.h>
#include <stdio.h>

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"
#ifdef __cplusplus
#include "cuda_fp16.h"
#endif

#define CUSPARSEAPI
#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 6
#define CUSPARSE_VER_PATCH 3
#define CUSPARSE_VER_BUILD 3
#define CUSPARSE_VERSION (CUSPARSE_VER_MAJOR * 1000 + CUSPARSE_VER_MINOR * 100 + CUSPARSE_VER_PATCH)

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cusparseContext* cusparseHandle_t;
typedef struct bsrsm2Info* bsrsm2Info_t;
typedef struct bsrsv2Info* bsrsv2Info_t;
typedef struct csric02Info* csric02Info_t;
typedef struct csrilu02Info* csrilu02Info_t;
typedef struct cusparseMatDescr* cusparseMatDescr_t;
typedef struct cusparseSpVecDescr* cusparseSpVecDescr_t;
typedef struct cusparseDnVecDescr* cusparseDnVecDescr_t;
typedef struct cusparseSpMatDescr* cusparseSpMatDescr_t;
typedef struct cusparseDnMatDescr* cusparseDnMatDescr_t;
typedef struct cusparseSpSVDescr* cusparseSpSVDescr_t;
typedef struct cusparseSpSMDescr* cusparseSpSMDescr_t;
typedef struct cusparseSpGEMMDescr* cusparseSpGEMMDescr_t;
typedef const struct cusparseSpVecDescr* cusparseConstSpVecDescr_t;
typedef const struct cusparseDnVecDescr* cusparseConstDnVecDescr_t;
typedef const struct cusparseSpMatDescr* cusparseConstSpMatDescr_t;
typedef const struct cusparseDnMatDescr* cusparseConstDnMatDescr_t;

typedef enum {
  CUSPARSE_STATUS_SUCCESS = 0,
  CUSPARSE_STATUS_NOT_INITIALIZED = 1,
  CUSPARSE_STATUS_ALLOC_FAILED = 2,
  CUSPARSE_STATUS_INVALID_VALUE = 3,
  CUSPARSE_STATUS_ARCH_MISMATCH = 4,
  CUSPARSE_STATUS_MAPPING_ERROR = 5,
  CUSPARSE_STATUS_EXECUTION_FAILED = 6,
  CUSPARSE_STATUS_INTERNAL_ERROR = 7,
  CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED = 8,
  CUSPARSE_STATUS_ZERO_PIVOT = 9,
  CUSPARSE_STATUS_NOT_SUPPORTED = 10,
  CUSPARSE_STATUS_INSUFFICIENT_RESOURCES = 11,
} cusparseStatus_t;

typedef enum {
  CUSPARSE_POINTER_MODE_HOST = 0,
  CUSPARSE_POINTER_MODE_DEVICE = 1,
} cusparsePointerMode_t;

typedef enum {
  CUSPARSE_ACTION_SYMBOLIC = 0,
  CUSPARSE_ACTION_NUMERIC = 1,
} cusparseAction_t;

typedef enum {
  CUSPARSE_MATRIX_TYPE_GENERAL = 0,
  CUSPARSE_MATRIX_TYPE_SYMMETRIC = 1,
  CUSPARSE_MATRIX_TYPE_HERMITIAN = 2,
  CUSPARSE_MATRIX_TYPE_TRIANGULAR = 3,
} cusparseMatrixType_t;

typedef enum {
  CUSPARSE_FILL_MODE_LOWER = 0,
  CUSPARSE_FILL_MODE_UPPER = 1,
} cusparseFillMode_t;

typedef enum {
  CUSPARSE_DIAG_TYPE_NON_UNIT = 0,
  CUSPARSE_DIAG_TYPE_UNIT = 1,
} cusparseDiagType_t;

typedef enum {
  CUSPARSE_INDEX_BASE_ZERO = 0,
  CUSPARSE_INDEX_BASE_ONE = 1,
} cusparseIndexBase_t;

typedef enum {
  CUSPARSE_OPERATION_NON_TRANSPOSE = 0,
  CUSPARSE_OPERATION_TRANSPOSE = 1,
  CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE = 2,
} cusparseOperation_t;

typedef enum {
  CUSPARSE_DIRECTION_ROW = 0,
  CUSPARSE_DIRECTION_COLUMN = 1,
} cusparseDirection_t;

typedef enum {
  CUSPARSE_SOLVE_POLICY_NO_LEVEL = 0,
  CUSPARSE_SOLVE_POLICY_USE_LEVEL = 1,
} cusparseSolvePolicy_t;

typedef enum {
  CUSPARSE_FORMAT_CSR = 1,
  CUSPARSE_FORMAT_CSC = 2,
  CUSPARSE_FORMAT_COO = 3,
  CUSPARSE_FORMAT_BLOCKED_ELL = 5,
  CUSPARSE_FORMAT_BSR = 6,
  CUSPARSE_FORMAT_SLICED_ELLPACK = 7,
} cusparseFormat_t;

typedef enum {
  CUSPARSE_ORDER_COL = 1,
  CUSPARSE_ORDER_ROW = 2,
} cusparseOrder_t;

typedef enum {
  CUSPARSE_INDEX_16U = 1,
  CUSPARSE_INDEX_32I = 2,
  CUSPARSE_INDEX_64I = 3,
} cusparseIndexType_t;

typedef enum {
  CUSPARSE_SPMAT_FILL_MODE = 0,
  CUSPARSE_SPMAT_DIAG_TYPE = 1,
} cusparseSpMatAttribute_t;

typedef enum {
  CUSPARSE_CSR2CSC_ALG_DEFAULT = 1,
  CUSPARSE_CSR2CSC_ALG1 = 1,
} cusparseCsr2CscAlg_t;

typedef enum {
  CUSPARSE_SPARSETODENSE_ALG_DEFAULT = 0,
} cusparseSparseToDenseAlg_t;

typedef enum {
  CUSPARSE_DENSETOSPARSE_ALG_DEFAULT = 0,
} cusparseDenseToSparseAlg_t;

typedef enum {
  CUSPARSE_SPMV_ALG_DEFAULT = 0,
  CUSPARSE_SPMV_CSR_ALG1 = 2,
  CUSPARSE_SPMV_CSR_ALG2 = 3,
  CUSPARSE_SPMV_COO_ALG1 = 1,
  CUSPARSE_SPMV_COO_ALG2 = 4,
  CUSPARSE_SPMV_SELL_ALG1 = 5,
  CUSPARSE_SPMV_BSR_ALG1 = 6,
} cusparseSpMVAlg_t;

typedef enum {
  CUSPARSE_SPMM_ALG_DEFAULT = 0,
  CUSPARSE_SPMM_COO_ALG1 = 1,
  CUSPARSE_SPMM_COO_ALG2 = 2,
  CUSPARSE_SPMM_COO_ALG3 = 3,
  CUSPARSE_SPMM_COO_ALG4 = 5,
  CUSPARSE_SPMM_CSR_ALG1 = 4,
  CUSPARSE_SPMM_CSR_ALG2 = 6,
  CUSPARSE_SPMM_CSR_ALG3 = 12,
  CUSPARSE_SPMM_BLOCKED_ELL_ALG1 = 13,
  CUSPARSE_SPMM_BSR_ALG1 = 14,
} cusparseSpMMAlg_t;

typedef enum {
  CUSPARSE_SDDMM_ALG_DEFAULT = 0,
} cusparseSDDMMAlg_t;

typedef enum {
  CUSPARSE_SPSV_ALG_DEFAULT = 0,
} cusparseSpSVAlg_t;

typedef enum {
  CUSPARSE_SPSV_UPDATE_GENERAL = 0,
  CUSPARSE_SPSV_UPDATE_DIAGONAL = 1,
} cusparseSpSVUpdate_t;

typedef enum {
  CUSPARSE_SPSM_ALG_DEFAULT = 0,
} cusparseSpSMAlg_t;

typedef enum {
  CUSPARSE_SPSM_UPDATE_GENERAL = 0,
  CUSPARSE_SPSM_UPDATE_DIAGONAL = 1,
} cusparseSpSMUpdate_t;

typedef enum {
  CUSPARSE_SPGEMM_DEFAULT = 0,
  CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC = 1,
  CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC = 2,
  CUSPARSE_SPGEMM_ALG1 = 3,
  CUSPARSE_SPGEMM_ALG2 = 4,
  CUSPARSE_SPGEMM_ALG3 = 5,
} cusparseSpGEMMAlg_t;

const char* cusparseGetErrorName(cusparseStatus_t status);
const char* cusparseGetErrorString(cusparseStatus_t status);
cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int* value);
cusparseStatus_t cusparseCreate(cusparseHandle_t* handle);
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle);
cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int* version);
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream);
cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t* stream);
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode);
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t* mode);

/* The descriptors of constant arrays have functions of their own, with Const in their names. */
#define HOSTWARP_DESCRIPTORS(C, V)                                                               \
  cusparseStatus_t cusparseCreate##C##SpVec(                                                     \
      cusparse##C##SpVecDescr_t* vector, int64_t size, int64_t nnz, V* indices, V* values,       \
      cusparseIndexType_t indexType, cusparseIndexBase_t base, cudaDataType valueType);          \
  cusparseStatus_t cusparse##C##SpVecGet(                                                        \
      cusparse##C##SpVecDescr_t vector, int64_t* size, int64_t* nnz, V** indices, V** values,    \
      cusparseIndexType_t* indexType, cusparseIndexBase_t* base, cudaDataType* valueType);       \
  cusparseStatus_t cusparseCreate##C##DnVec(cusparse##C##DnVecDescr_t* vector, int64_t size,     \
                                            V* values, cudaDataType valueType);                  \
  cusparseStatus_t cusparse##C##DnVecGet(cusparse##C##DnVecDescr_t vector, int64_t* size,        \
                                         V** values, cudaDataType* valueType);                   \
  cusparseStatus_t cusparseCreate##C##DnMat(cusparse##C##DnMatDescr_t* matrix, int64_t rows,     \
                                            int64_t cols, int64_t ld, V* values,                 \
                                            cudaDataType valueType, cusparseOrder_t order);      \
  cusparseStatus_t cusparse##C##DnMatGet(cusparse##C##DnMatDescr_t matrix, int64_t* rows,        \
                                         int64_t* cols, int64_t* ld, V** values,                 \
                                         cudaDataType* valueType, cusparseOrder_t* order);       \
  cusparseStatus_t cusparse##C##SpVecGetValues(cusparse##C##SpVecDescr_t descr, V** values);     \
  cusparseStatus_t cusparse##C##DnVecGetValues(cusparse##C##DnVecDescr_t descr, V** values);     \
  cusparseStatus_t cusparse##C##DnMatGetValues(cusparse##C##DnMatDescr_t descr, V** values);     \
  cusparseStatus_t cusparse##C##SpMatGetValues(cusparse##C##SpMatDescr_t descr, V** values);     \
  cusparseStatus_t cusparseCreate##C##Csr(                                                       \
      cusparse##C##SpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz, V* offsets,    \
      V* indices, V* values, cusparseIndexType_t offsetType, cusparseIndexType_t indexType,      \
      cusparseIndexBase_t base, cudaDataType valueType);                                         \
  cusparseStatus_t cusparse##C##CsrGet(                                                          \
      cusparse##C##SpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz, V** offsets, \
      V** indices, V** values, cusparseIndexType_t* offsetType, cusparseIndexType_t* indexType,  \
      cusparseIndexBase_t* base, cudaDataType* valueType);                                       \
  cusparseStatus_t cusparseCreate##C##Csc(                                                       \
      cusparse##C##SpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz, V* offsets,    \
      V* indices, V* values, cusparseIndexType_t offsetType, cusparseIndexType_t indexType,      \
      cusparseIndexBase_t base, cudaDataType valueType);                                         \
  cusparseStatus_t cusparse##C##CscGet(                                                          \
      cusparse##C##SpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz, V** offsets, \
      V** indices, V** values, cusparseIndexType_t* offsetType, cusparseIndexType_t* indexType,  \
      cusparseIndexBase_t* base, cudaDataType* valueType);                                       \
  cusparseStatus_t cusparseCreate##C##Coo(                                                       \
      cusparse##C##SpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz, V* rowIndices, \
      V* columnIndices, V* values, cusparseIndexType_t indexType, cusparseIndexBase_t base,      \
      cudaDataType valueType);                                                                   \
  cusparseStatus_t cusparse##C##CooGet(                                                          \
      cusparse##C##SpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* nnz,              \
      V** rowIndices, V** columnIndices, V** values, cusparseIndexType_t* indexType,             \
      cusparseIndexBase_t* base, cudaDataType* valueType);                                       \
  cusparseStatus_t cusparseCreate##C##Bsr(                                                       \
      cusparse##C##SpMatDescr_t* matrix, int64_t blockRows, int64_t blockCols, int64_t blocks,   \
      int64_t blockHeight, int64_t blockWidth, V* offsets, V* indices, V* values,                \
      cusparseIndexType_t offsetType, cusparseIndexType_t indexType, cusparseIndexBase_t base,   \
      cudaDataType valueType, cusparseOrder_t order);                                            \
  cusparseStatus_t cusparseCreate##C##BlockedEll(                                                \
      cusparse##C##SpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t blockSize,          \
      int64_t ellCols, V* indices, V* values, cusparseIndexType_t indexType,                     \
      cusparseIndexBase_t base, cudaDataType valueType);                                         \
  cusparseStatus_t cusparse##C##BlockedEllGet(                                                   \
      cusparse##C##SpMatDescr_t matrix, int64_t* rows, int64_t* cols, int64_t* blockSize,        \
      int64_t* ellCols, V** indices, V** values, cusparseIndexType_t* indexType,                 \
      cusparseIndexBase_t* base, cudaDataType* valueType);                                       \
  cusparseStatus_t cusparseCreate##C##SlicedEll(                                                 \
      cusparse##C##SpMatDescr_t* matrix, int64_t rows, int64_t cols, int64_t nnz,                \
      int64_t valueCount, int64_t sliceSize, V* offsets, V* indices, V* values,                  \
      cusparseIndexType_t offsetType, cusparseIndexType_t indexType, cusparseIndexBase_t base,   \
      cudaDataType valueType);
HOSTWARP_DESCRIPTORS(, void)
HOSTWARP_DESCRIPTORS(Const, const void)
#undef HOSTWARP_DESCRIPTORS

cusparseStatus_t cusparseDestroySpVec(cusparseConstSpVecDescr_t descr);
cusparseStatus_t cusparseSpVecSetValues(cusparseSpVecDescr_t descr, void* values);
cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t descr);
cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t descr, void* values);
cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t descr);
cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t descr, void* values);
cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t descr);
cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t descr, void* values);
cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t vector,
                                           cusparseIndexBase_t* base);
cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int batchCount,
                                              int64_t stride);
cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t matrix, int* batchCount,
                                              int64_t* stride);
cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t matrix, cusparseFormat_t* format);
cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t matrix,
                                           cusparseIndexBase_t* base);
cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t* rows,
                                      int64_t* cols, int64_t* nnz);
cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t matrix, int* batchCount);
cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void* data,
                                           size_t size);
cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void* data,
                                           size_t size);
cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void* offsets, void* indices,
                                        void* values);
cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t matrix, void* offsets, void* indices,
                                        void* values);
cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t matrix, void* rowIndices,
                                        void* columnIndices, void* values);
cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int batchCount,
                                            int64_t stride);
cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int batchCount,
                                            int64_t offsetStride, int64_t entryStride);
cusparseStatus_t cusparseBsrSetStridedBatch(cusparseSpMatDescr_t matrix, int batchCount,
                                            int64_t offsetStride, int64_t indexStride,
                                            int64_t valueStride);

cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void* alpha,
                               cusparseConstSpVecDescr_t x, const void* beta,
                               cusparseDnVecDescr_t y);
cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y,
                                cusparseSpVecDescr_t x);
cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
                                 cusparseDnVecDescr_t y);
cusparseStatus_t cusparseRot(cusparseHandle_t handle, const void* c, const void* s,
                             cusparseSpVecDescr_t x, cusparseDnVecDescr_t y);
cusparseStatus_t cusparseSpVV_bufferSize(cusparseHandle_t handle, cusparseOperation_t op,
                                         cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y,
                                         const void* result, cudaDataType computeType,
                                         size_t* bufferSize);
cusparseStatus_t cusparseSpVV(cusparseHandle_t handle, cusparseOperation_t op,
                              cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y,
                              void* result, cudaDataType computeType, void* buffer);

cusparseStatus_t cusparseSparseToDense_bufferSize(cusparseHandle_t handle,
                                                  cusparseConstSpMatDescr_t A,
                                                  cusparseDnMatDescr_t B,
                                                  cusparseSparseToDenseAlg_t alg,
                                                  size_t* bufferSize);
cusparseStatus_t cusparseSparseToDense(cusparseHandle_t handle, cusparseConstSpMatDescr_t A,
                                       cusparseDnMatDescr_t B, cusparseSparseToDenseAlg_t alg,
                                       void* buffer);
cusparseStatus_t cusparseDenseToSparse_bufferSize(cusparseHandle_t handle,
                                                  cusparseConstDnMatDescr_t A,
                                                  cusparseSpMatDescr_t B,
                                                  cusparseDenseToSparseAlg_t alg,
                                                  size_t* bufferSize);
cusparseStatus_t cusparseDenseToSparse_analysis(cusparseHandle_t handle,
                                                cusparseConstDnMatDescr_t A, cusparseSpMatDescr_t B,
                                                cusparseDenseToSparseAlg_t alg, void* buffer);
cusparseStatus_t cusparseDenseToSparse_convert(cusparseHandle_t handle, cusparseConstDnMatDescr_t A,
                                               cusparseSpMatDescr_t B,
                                               cusparseDenseToSparseAlg_t alg, void* buffer);

cusparseStatus_t cusparseSpMV_bufferSize(cusparseHandle_t handle, cusparseOperation_t opA,
                                         const void* alpha, cusparseConstSpMatDescr_t A,
                                         cusparseConstDnVecDescr_t x, const void* beta,
                                         cusparseDnVecDescr_t y, cudaDataType computeType,
                                         cusparseSpMVAlg_t alg, size_t* bufferSize);
cusparseStatus_t cusparseSpMV_preprocess(cusparseHandle_t handle, cusparseOperation_t opA,
                                         const void* alpha, cusparseConstSpMatDescr_t A,
                                         cusparseConstDnVecDescr_t x, const void* beta,
                                         cusparseDnVecDescr_t y, cudaDataType computeType,
                                         cusparseSpMVAlg_t alg, void* buffer);
cusparseStatus_t cusparseSpMV(cusparseHandle_t handle, cusparseOperation_t opA, const void* alpha,
                              cusparseConstSpMatDescr_t A, cusparseConstDnVecDescr_t x,
                              const void* beta, cusparseDnVecDescr_t y, cudaDataType computeType,
                              cusparseSpMVAlg_t alg, void* buffer);
cusparseStatus_t cusparseSpMM_bufferSize(cusparseHandle_t handle, cusparseOperation_t opA,
                                         cusparseOperation_t opB, const void* alpha,
                                         cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B,
                                         const void* beta, cusparseDnMatDescr_t C,
                                         cudaDataType computeType, cusparseSpMMAlg_t alg,
                                         size_t* bufferSize);
cusparseStatus_t cusparseSpMM_preprocess(cusparseHandle_t handle, cusparseOperation_t opA,
                                         cusparseOperation_t opB, const void* alpha,
                                         cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B,
                                         const void* beta, cusparseDnMatDescr_t C,
                                         cudaDataType computeType, cusparseSpMMAlg_t alg,
                                         void* buffer);
cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t opA,
                              cusparseOperation_t opB, const void* alpha,
                              cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B,
                              const void* beta, cusparseDnMatDescr_t C, cudaDataType computeType,
                              cusparseSpMMAlg_t alg, void* buffer);
cusparseStatus_t cusparseSDDMM_bufferSize(cusparseHandle_t handle, cusparseOperation_t opA,
                                          cusparseOperation_t opB, const void* alpha,
                                          cusparseConstDnMatDescr_t A, cusparseConstDnMatDescr_t B,
                                          const void* beta, cusparseSpMatDescr_t C,
                                          cudaDataType computeType, cusparseSDDMMAlg_t alg,
                                          size_t* bufferSize);
cusparseStatus_t cusparseSDDMM_preprocess(cusparseHandle_t handle, cusparseOperation_t opA,
                                          cusparseOperation_t opB, const void* alpha,
                                          cusparseConstDnMatDescr_t A, cusparseConstDnMatDescr_t B,
                                          const void* beta, cusparseSpMatDescr_t C,
                                          cudaDataType computeType, cusparseSDDMMAlg_t alg,
                                          void* buffer);
cusparseStatus_t cusparseSDDMM(cusparseHandle_t handle, cusparseOperation_t opA,
                               cusparseOperation_t opB, const void* alpha,
                               cusparseConstDnMatDescr_t A, cusparseConstDnMatDescr_t B,
                               const void* beta, cusparseSpMatDescr_t C, cudaDataType computeType,
                               cusparseSDDMMAlg_t alg, void* buffer);

cusparseStatus_t cusparseSpSV_createDescr(cusparseSpSVDescr_t* descr);
cusparseStatus_t cusparseSpSV_destroyDescr(cusparseSpSVDescr_t descr);
cusparseStatus_t cusparseSpSV_bufferSize(cusparseHandle_t handle, cusparseOperation_t opA,
                                         const void* alpha, cusparseConstSpMatDescr_t A,
                                         cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y,
                                         cudaDataType computeType, cusparseSpSVAlg_t alg,
                                         cusparseSpSVDescr_t descr, size_t* bufferSize);
cusparseStatus_t cusparseSpSV_analysis(cusparseHandle_t handle, cusparseOperation_t opA,
                                       const void* alpha, cusparseConstSpMatDescr_t A,
                                       cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y,
                                       cudaDataType computeType, cusparseSpSVAlg_t alg,
                                       cusparseSpSVDescr_t descr, void* buffer);
cusparseStatus_t cusparseSpSV_solve(cusparseHandle_t handle, cusparseOperation_t opA,
                                    const void* alpha, cusparseConstSpMatDescr_t A,
                                    cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y,
                                    cudaDataType computeType, cusparseSpSVAlg_t alg,
                                    cusparseSpSVDescr_t descr);
cusparseStatus_t cusparseSpSV_updateMatrix(cusparseHandle_t handle, cusparseSpSVDescr_t descr,
                                           void* values, cusparseSpSVUpdate_t part);

cusparseStatus_t cusparseSpSM_createDescr(cusparseSpSMDescr_t* descr);
cusparseStatus_t cusparseSpSM_destroyDescr(cusparseSpSMDescr_t descr);
cusparseStatus_t cusparseSpSM_bufferSize(cusparseHandle_t handle, cusparseOperation_t opA,
                                         cusparseOperation_t opB, const void* alpha,
                                         cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B,
                                         cusparseDnMatDescr_t C, cudaDataType computeType,
                                         cusparseSpSMAlg_t alg, cusparseSpSMDescr_t descr,
                                         size_t* bufferSize);
cusparseStatus_t cusparseSpSM_analysis(cusparseHandle_t handle, cusparseOperation_t opA,
                                       cusparseOperation_t opB, const void* alpha,
                                       cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B,
                                       cusparseDnMatDescr_t C, cudaDataType computeType,
                                       cusparseSpSMAlg_t alg, cusparseSpSMDescr_t descr,
                                       void* buffer);
cusparseStatus_t cusparseSpSM_solve(cusparseHandle_t handle, cusparseOperation_t opA,
                                    cusparseOperation_t opB, const void* alpha,
                                    cusparseConstSpMatDescr_t A, cusparseConstDnMatDescr_t B,
                                    cusparseDnMatDescr_t C, cudaDataType computeType,
                                    cusparseSpSMAlg_t alg, cusparseSpSMDescr_t descr);
cusparseStatus_t cusparseSpSM_updateMatrix(cusparseHandle_t handle, cusparseSpSMDescr_t descr,
                                           void* values, cusparseSpSMUpdate_t part);

cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t* descr);
cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t descr);
cusparseStatus_t cusparseSpGEMM_getNumProducts(cusparseSpGEMMDescr_t descr, int64_t* products);
cusparseStatus_t cusparseSpGEMM_workEstimation(cusparseHandle_t handle, cusparseOperation_t opA,
                                               cusparseOperation_t opB, const void* alpha,
                                               cusparseConstSpMatDescr_t A,
                                               cusparseConstSpMatDescr_t B, const void* beta,
                                               cusparseSpMatDescr_t C, cudaDataType computeType,
                                               cusparseSpGEMMAlg_t alg, cusparseSpGEMMDescr_t descr,
                                               size_t* bufferSize, void* buffer);
cusparseStatus_t cusparseSpGEMM_estimateMemory(cusparseHandle_t handle, cusparseOperation_t opA,
                                               cusparseOperation_t opB, const void* alpha,
                                               cusparseConstSpMatDescr_t A,
                                               cusparseConstSpMatDescr_t B, const void* beta,
                                               cusparseSpMatDescr_t C, cudaDataType computeType,
                                               cusparseSpGEMMAlg_t alg, cusparseSpGEMMDescr_t descr,
                                               float chunkFraction, size_t* bufferSize,
                                               void* buffer, size_t* computeBufferSize);
cusparseStatus_t cusparseSpGEMM_compute(cusparseHandle_t handle, cusparseOperation_t opA,
                                        cusparseOperation_t opB, const void* alpha,
                                        cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B,
                                        const void* beta, cusparseSpMatDescr_t C,
                                        cudaDataType computeType, cusparseSpGEMMAlg_t alg,
                                        cusparseSpGEMMDescr_t descr, size_t* bufferSize,
                                        void* buffer);
cusparseStatus_t cusparseSpGEMM_copy(cusparseHandle_t handle, cusparseOperation_t opA,
                                     cusparseOperation_t opB, const void* alpha,
                                     cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B,
                                     const void* beta, cusparseSpMatDescr_t C,
                                     cudaDataType computeType, cusparseSpGEMMAlg_t alg,
                                     cusparseSpGEMMDescr_t descr);
cusparseStatus_t cusparseSpGEMMreuse_workEstimation(
    cusparseHandle_t handle, cusparseOperation_t opA, cusparseOperation_t opB,
    cusparseConstSpMatDescr_t A, cusparseConstSpMatDescr_t B, cusparseSpMatDescr_t C,
    cusparseSpGEMMAlg_t alg, cusparseSpGEMMDescr_t descr, size_t* bufferSize, void* buffer);
cusparseStatus_t cusparseSpGEMMreuse_nnz(cusparseHandle_t handle, cusparseOperation_t opA,
                                         cusparseOperation_t opB, cusparseConstSpMatDescr_t A,
                                         cusparseConstSpMatDescr_t B, cusparseSpMatDescr_t C,
                                         cusparseSpGEMMAlg_t alg, cusparseSpGEMMDescr_t descr,
                                         size_t* bufferSize2, void* buffer2, size_t* bufferSize3,
                                         void* buffer3, size_t* bufferSize4, void* buffer4);
cusparseStatus_t cusparseSpGEMMreuse_copy(cusparseHandle_t handle, cusparseOperation_t opA,
                                          cusparseOperation_t opB, cusparseConstSpMatDescr_t A,
                                          cusparseConstSpMatDescr_t B, cusparseSpMatDescr_t C,
                                          cusparseSpGEMMAlg_t alg, cusparseSpGEMMDescr_t descr,
                                          size_t* bufferSize, void* buffer);
cusparseStatus_t cusparseSpGEMMreuse_compute(cusparseHandle_t handle, cusparseOperation_t opA,
                                             cusparseOperation_t opB, const void* alpha,
                                             cusparseConstSpMatDescr_t A,
                                             cusparseConstSpMatDescr_t B, const void* beta,
                                             cusparseSpMatDescr_t C, cudaDataType computeType,
                                             cusparseSpGEMMAlg_t alg, cusparseSpGEMMDescr_t descr);

/* The functions that take bare arrays. */
cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* descr);
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t descr);
cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t descr, cusparseMatrixType_t value);
cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t descr, cusparseFillMode_t value);
cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t descr, cusparseDiagType_t value);
cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t descr, cusparseIndexBase_t value);
cusparseMatrixType_t cusparseGetMatType(const cusparseMatDescr_t descr);
cusparseFillMode_t cusparseGetMatFillMode(const cusparseMatDescr_t descr);
cusparseDiagType_t cusparseGetMatDiagType(const cusparseMatDescr_t descr);
cusparseIndexBase_t cusparseGetMatIndexBase(const cusparseMatDescr_t descr);

cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int* rows, int nnz, int m,
                                  int* rowOffsets, cusparseIndexBase_t base);
cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int* rowOffsets, int nnz, int m,
                                  int* rows, cusparseIndexBase_t base);
cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int n,
                                                   int* permutation);
cusparseStatus_t cusparseXcoosort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz,
                                                const int* rows, const int* columns,
                                                size_t* bufferSize);
cusparseStatus_t cusparseXcoosortByRow(cusparseHandle_t handle, int m, int n, int nnz, int* rows,
                                       int* columns, int* permutation, void* buffer);
cusparseStatus_t cusparseXcoosortByColumn(cusparseHandle_t handle, int m, int n, int nnz, int* rows,
                                          int* columns, int* permutation, void* buffer);
cusparseStatus_t cusparseXcsrsort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz,
                                                const int* offsets, const int* indices,
                                                size_t* bufferSize);
cusparseStatus_t cusparseXcsrsort(cusparseHandle_t handle, int m, int n, int nnz,
                                  const cusparseMatDescr_t descr, const int* offsets, int* indices,
                                  int* permutation, void* buffer);
cusparseStatus_t cusparseXcscsort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nnz,
                                                const int* offsets, const int* indices,
                                                size_t* bufferSize);
cusparseStatus_t cusparseXcscsort(cusparseHandle_t handle, int m, int n, int nnz,
                                  const cusparseMatDescr_t descr, const int* offsets, int* indices,
                                  int* permutation, void* buffer);
cusparseStatus_t cusparseCsr2cscEx2_bufferSize(cusparseHandle_t handle, int m, int n, int nnz,
                                               const void* values, const int* rowOffsets,
                                               const int* columns, void* cscValues,
                                               int* columnOffsets, int* rows,
                                               cudaDataType valueType, cusparseAction_t action,
                                               cusparseIndexBase_t base, cusparseCsr2CscAlg_t alg,
                                               size_t* bufferSize);
cusparseStatus_t cusparseCsr2cscEx2(cusparseHandle_t handle, int m, int n, int nnz,
                                    const void* values, const int* rowOffsets, const int* columns,
                                    void* cscValues, int* columnOffsets, int* rows,
                                    cudaDataType valueType, cusparseAction_t action,
                                    cusparseIndexBase_t base, cusparseCsr2CscAlg_t alg,
                                    void* buffer);
cusparseStatus_t cusparseXcsrgeam2Nnz(cusparseHandle_t handle, int m, int n,
                                      const cusparseMatDescr_t descrA, int nnzA,
                                      const int* rowOffsetsA, const int* columnsA,
                                      const cusparseMatDescr_t descrB, int nnzB,
                                      const int* rowOffsetsB, const int* columnsB,
                                      const cusparseMatDescr_t descrC, int* rowOffsetsC, int* nnzC,
                                      void* buffer);
cusparseStatus_t cusparseXcsr2bsrNnz(cusparseHandle_t handle, cusparseDirection_t direction, int m,
                                     int n, const cusparseMatDescr_t descrA, const int* rowOffsetsA,
                                     const int* columnsA, int blockSize,
                                     const cusparseMatDescr_t descrC, int* rowOffsetsC,
                                     int* blocks);
cusparseStatus_t cusparseCreateBsrsv2Info(bsrsv2Info_t* info);
cusparseStatus_t cusparseDestroyBsrsv2Info(bsrsv2Info_t info);
cusparseStatus_t cusparseXbsrsv2_zeroPivot(cusparseHandle_t handle, bsrsv2Info_t info,
                                           int* position);
cusparseStatus_t cusparseCreateBsrsm2Info(bsrsm2Info_t* info);
cusparseStatus_t cusparseDestroyBsrsm2Info(bsrsm2Info_t info);
cusparseStatus_t cusparseXbsrsm2_zeroPivot(cusparseHandle_t handle, bsrsm2Info_t info,
                                           int* position);
cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t* info);
cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info);
cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info,
                                             int* position);
cusparseStatus_t cusparseCreateCsric02Info(csric02Info_t* info);
cusparseStatus_t cusparseDestroyCsric02Info(csric02Info_t info);
cusparseStatus_t cusparseXcsric02_zeroPivot(cusparseHandle_t handle, csric02Info_t info,
                                            int* position);

/* P is the letter of the element type T. */
#define HOSTWARP_TYPED(P, T)                                                                       \
  cusparseStatus_t cusparse##P##nnz(cusparseHandle_t handle, cusparseDirection_t direction, int m, \
                                    int n, const cusparseMatDescr_t descr, const T* A, int lda,    \
                                    int* counts, int* total);                                      \
  cusparseStatus_t cusparse##P##nnz_compress(                                                      \
      cusparseHandle_t handle, int m, const cusparseMatDescr_t descr, const T* values,             \
      const int* rowOffsets, int* counts, int* total, T tol);                                      \
  cusparseStatus_t cusparse##P##csr2csr_compress(                                                  \
      cusparseHandle_t handle, int m, int n, const cusparseMatDescr_t descr, const T* valuesA,     \
      const int* columnsA, const int* rowOffsetsA, int nnzA, const int* counts, T* valuesC,        \
      int* columnsC, int* rowOffsetsC, T tol);                                                     \
  cusparseStatus_t cusparse##P##csrgeam2_bufferSizeExt(                                            \
      cusparseHandle_t handle, int m, int n, const T* alpha, const cusparseMatDescr_t descrA,      \
      int nnzA, const T* valuesA, const int* rowOffsetsA, const int* columnsA, const T* beta,      \
      const cusparseMatDescr_t descrB, int nnzB, const T* valuesB, const int* rowOffsetsB,         \
      const int* columnsB, const cusparseMatDescr_t descrC, const T* valuesC,                      \
      const int* rowOffsetsC, const int* columnsC, size_t* bufferSize);                            \
  cusparseStatus_t cusparse##P##csrgeam2(                                                          \
      cusparseHandle_t handle, int m, int n, const T* alpha, const cusparseMatDescr_t descrA,      \
      int nnzA, const T* valuesA, const int* rowOffsetsA, const int* columnsA, const T* beta,      \
      const cusparseMatDescr_t descrB, int nnzB, const T* valuesB, const int* rowOffsetsB,         \
      const int* columnsB, const cusparseMatDescr_t descrC, T* valuesC, int* rowOffsetsC,          \
      int* columnsC, void* buffer);                                                                \
  cusparseStatus_t cusparse##P##csr2bsr(                                                           \
      cusparseHandle_t handle, cusparseDirection_t direction, int m, int n,                        \
      const cusparseMatDescr_t descrA, const T* valuesA, const int* rowOffsetsA,                   \
      const int* columnsA, int blockSize, const cusparseMatDescr_t descrC, T* valuesC,             \
      int* rowOffsetsC, int* columnsC);                                                            \
  cusparseStatus_t cusparse##P##bsr2csr(                                                           \
      cusparseHandle_t handle, cusparseDirection_t direction, int mb, int nb,                      \
      const cusparseMatDescr_t descrA, const T* valuesA, const int* rowOffsetsA,                   \
      const int* columnsA, int blockSize, const cusparseMatDescr_t descrC, T* valuesC,             \
      int* rowOffsetsC, int* columnsC);                                                            \
  cusparseStatus_t cusparse##P##bsrmv(                                                             \
      cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA, int mb,     \
      int nb, int blocks, const T* alpha, const cusparseMatDescr_t descr, const T* values,         \
      const int* rowOffsets, const int* columns, int blockSize, const T* x, const T* beta, T* y);  \
  cusparseStatus_t cusparse##P##bsrmm(                                                             \
      cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA,             \
      cusparseOperation_t opB, int mb, int n, int kb, int blocks, const T* alpha,                  \
      const cusparseMatDescr_t descr, const T* values, const int* rowOffsets, const int* columns,  \
      int blockSize, const T* B, int ldb, const T* beta, T* C, int ldc);                           \
  cusparseStatus_t cusparse##P##bsrsv2_bufferSize(                                                 \
      cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA, int mb,     \
      int blocks, const cusparseMatDescr_t descr, T* values, const int* rowOffsets,                \
      const int* columns, int blockSize, bsrsv2Info_t info, int* bufferSize);                      \
  cusparseStatus_t cusparse##P##bsrsv2_analysis(                                                   \
      cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA, int mb,     \
      int blocks, const cusparseMatDescr_t descr, const T* values, const int* rowOffsets,          \
      const int* columns, int blockSize, bsrsv2Info_t info, cusparseSolvePolicy_t policy,          \
      void* buffer);                                                                               \
  cusparseStatus_t cusparse##P##bsrsv2_solve(                                                      \
      cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA, int mb,     \
      int blocks, const T* alpha, const cusparseMatDescr_t descr, const T* values,                 \
      const int* rowOffsets, const int* columns, int blockSize, bsrsv2Info_t info, const T* b,     \
      T* x, cusparseSolvePolicy_t policy, void* buffer);                                           \
  cusparseStatus_t cusparse##P##bsrsm2_bufferSize(                                                 \
      cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA,             \
      cusparseOperation_t opX, int mb, int n, int blocks, const cusparseMatDescr_t descr,          \
      T* values, const int* rowOffsets, const int* columns, int blockSize, bsrsm2Info_t info,      \
      int* bufferSize);                                                                            \
  cusparseStatus_t cusparse##P##bsrsm2_analysis(                                                   \
      cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA,             \
      cusparseOperation_t opX, int mb, int n, int blocks, const cusparseMatDescr_t descr,          \
      const T* values, const int* rowOffsets, const int* columns, int blockSize,                   \
      bsrsm2Info_t info, cusparseSolvePolicy_t policy, void* buffer);                              \
  cusparseStatus_t cusparse##P##bsrsm2_solve(                                                      \
      cusparseHandle_t handle, cusparseDirection_t direction, cusparseOperation_t opA,             \
      cusparseOperation_t opX, int mb, int n, int blocks, const T* alpha,                          \
      const cusparseMatDescr_t descr, const T* values, const int* rowOffsets, const int* columns,  \
      int blockSize, bsrsm2Info_t info, const T* B, int ldb, T* X, int ldx,                        \
      cusparseSolvePolicy_t policy, void* buffer);                                                 \
  cusparseStatus_t cusparse##P##csrilu02_numericBoost(                                             \
      cusparseHandle_t handle, csrilu02Info_t info, int enables, double* tol, T* boost);           \
  cusparseStatus_t cusparse##P##csrilu02_bufferSize(                                               \
      cusparseHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr, T* values,          \
      const int* rowOffsets, const int* columns, csrilu02Info_t info, int* bufferSize);            \
  cusparseStatus_t cusparse##P##csrilu02_analysis(                                                 \
      cusparseHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr, const T* values,    \
      const int* rowOffsets, const int* columns, csrilu02Info_t info,                              \
      cusparseSolvePolicy_t policy, void* buffer);                                                 \
  cusparseStatus_t cusparse##P##csrilu02(                                                          \
      cusparseHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr, T* values,          \
      const int* rowOffsets, const int* columns, csrilu02Info_t info,                              \
      cusparseSolvePolicy_t policy, void* buffer);                                                 \
  cusparseStatus_t cusparse##P##csric02_bufferSize(                                                \
      cusparseHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr, T* values,          \
      const int* rowOffsets, const int* columns, csric02Info_t info, int* bufferSize);             \
  cusparseStatus_t cusparse##P##csric02_analysis(                                                  \
      cusparseHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr, const T* values,    \
      const int* rowOffsets, const int* columns, csric02Info_t info, cusparseSolvePolicy_t policy, \
      void* buffer);                                                                               \
  cusparseStatus_t cusparse##P##csric02(                                                           \
      cusparseHandle_t handle, int m, int nnz, const cusparseMatDescr_t descr, T* values,          \
      const int* rowOffsets, const int* columns, csric02Info_t info, cusparseSolvePolicy_t policy, \
      void* buffer);                                                                               \
  cusparseStatus_t cusparse##P##gtsv2_bufferSizeExt(cusparseHandle_t handle, int m, int n,         \
                                                    const T* dl, const T* d, const T* du,          \
                                                    const T* B, int ldb, size_t* bufferSize);      \
  cusparseStatus_t cusparse##P##gtsv2(cusparseHandle_t handle, int m, int n, const T* dl,          \
                                      const T* d, const T* du, T* B, int ldb, void* buffer);       \
  cusparseStatus_t cusparse##P##gtsv2_nopivot_bufferSizeExt(                                       \
      cusparseHandle_t handle, int m, int n, const T* dl, const T* d, const T* du, const T* B,     \
      int ldb, size_t* bufferSize);                                                                \
  cusparseStatus_t cusparse##P##gtsv2_nopivot(cusparseHandle_t handle, int m, int n, const T* dl,  \
                                              const T* d, const T* du, T* B, int ldb,              \
                                              void* buffer);                                       \
  cusparseStatus_t cusparse##P##gtsv2StridedBatch_bufferSizeExt(                                   \
      cusparseHandle_t handle, int m, const T* dl, const T* d, const T* du, const T* x,            \
      int batchCount, int stride, size_t* bufferSize);                                             \
  cusparseStatus_t cusparse##P##gtsv2StridedBatch(cusparseHandle_t handle, int m, const T* dl,     \
                                                  const T* d, const T* du, T* x, int batchCount,   \
                                                  int stride, void* buffer);                       \
  cusparseStatus_t cusparse##P##gtsvInterleavedBatch_bufferSizeExt(                                \
      cusparseHandle_t handle, int algorithm, int m, const T* dl, const T* d, const T* du,         \
      const T* x, int batchCount, size_t* bufferSize);                                             \
  cusparseStatus_t cusparse##P##gtsvInterleavedBatch(cusparseHandle_t handle, int algorithm,       \
                                                     int m, T* dl, T* d, T* du, T* x,              \
                                                     int batchCount, void* buffer);                \
  cusparseStatus_t cusparse##P##gpsvInterleavedBatch_bufferSizeExt(                                \
      cusparseHandle_t handle, int algorithm, int m, const T* ds, const T* dl, const T* d,         \
      const T* du, const T* dw, const T* x, int batchCount, size_t* bufferSize);                   \
  cusparseStatus_t cusparse##P##gpsvInterleavedBatch(cusparseHandle_t handle, int algorithm,       \
                                                     int m, T* ds, T* dl, T* d, T* du, T* dw,      \
                                                     T* x, int batchCount, void* buffer);
HOSTWARP_TYPED(S, float)
HOSTWARP_TYPED(D, double)
HOSTWARP_TYPED(C, cuComplex)
HOSTWARP_TYPED(Z, cuDoubleComplex)
#undef HOSTWARP_TYPED

#ifdef __cplusplus
}
#endif

#endif
