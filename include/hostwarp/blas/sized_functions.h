/* The cuBLAS functions that take sizes. cublas_api.h includes this once for each width of Int_. */

/* clang-format off */
#define Op_ cublasOperation_t
#define Fill_ cublasFillMode_t
#define Diag_ cublasDiagType_t
#define Side_ cublasSideMode_t
#define Type_ cudaDataType
#define Index_ Int_
#define Scalar_(T) const T*
#define Paste_(a, b) a##b
#define Join_(a, b) Paste_(a, b)
#define Extension_(name, ...) cublasStatus_t Sized_(name)(cublasHandle_t handle, __VA_ARGS__);
#define Classic_(name, ...) Extension_(Join_(name, _v2), __VA_ARGS__)
#define Reduction_(T, name, ...) Classic_(name, __VA_ARGS__, T* result)
#define Sizes_ Op_ transa, Op_ transb, Int_ m, Int_ n, Int_ k
#define BatchedGemv_(name, Scale, In, Out) \
  Extension_(Join_(name, Batched), Op_ trans, Int_ m, Int_ n, const Scale* alpha, \
             const In* const A[], Int_ lda, const In* const x[], Int_ incx, const Scale* beta, \
             Out* const y[], Int_ incy, Int_ batchCount) \
  Extension_(Join_(name, StridedBatched), Op_ trans, Int_ m, Int_ n, const Scale* alpha, \
             const In* A, Int_ lda, long long strideA, const In* x, Int_ incx, long long stridex, \
             const Scale* beta, Out* y, Int_ incy, long long stridey, Int_ batchCount)
#define BatchedGemm_(name, T) \
  Extension_(Join_(name, Batched), Sizes_, const T* alpha, const T* const A[], Int_ lda, \
             const T* const B[], Int_ ldb, const T* beta, T* const C[], Int_ ldc, Int_ batchCount) \
  Extension_(Join_(name, StridedBatched), Sizes_, const T* alpha, const T* A, Int_ lda, \
             long long strideA, const T* B, Int_ ldb, long long strideB, const T* beta, T* C, \
             Int_ ldc, long long strideC, Int_ batchCount)

#include "four_types.h"

BatchedGemm_(cublasCgemm3m, cuComplex)
#ifdef __cplusplus
Extension_(cublasHgemm, Sizes_, const __half* alpha, const __half* A, Int_ lda, const __half* B,
           Int_ ldb, const __half* beta, __half* C, Int_ ldc)
BatchedGemm_(cublasHgemm, __half)
BatchedGemv_(cublasHSHgemv, float, __half, __half)
BatchedGemv_(cublasHSSgemv, float, __half, float)
BatchedGemv_(cublasTSTgemv, float, __nv_bfloat16, __nv_bfloat16)
BatchedGemv_(cublasTSSgemv, float, __nv_bfloat16, float)
#endif

#define X_ void* x, Type_ xType, Int_ incx
#define Y_ void* y, Type_ yType, Int_ incy
#define A_ void* A, Type_ Atype, Int_ lda
#define B_ void* B, Type_ Btype, Int_ ldb
#define C_ void* C, Type_ Ctype, Int_ ldc
#define Result_ void* result, Type_ resultType, Type_ executionType
#define Method_ cublasComputeType_t computeType, cublasGemmAlgo_t algo
#define RankK_(name, Scale) \
  Extension_(name, Fill_ uplo, Op_ trans, Int_ n, Int_ k, const Scale* alpha, const A_, \
             const Scale* beta, C_)
Extension_(cublasIamaxEx, Int_ n, const X_, Int_* result)
Extension_(cublasIaminEx, Int_ n, const X_, Int_* result)
Extension_(cublasAsumEx, Int_ n, const X_, Result_)
Extension_(cublasNrm2Ex, Int_ n, const X_, Result_)
Extension_(cublasDotEx, Int_ n, const X_, const Y_, Result_)
Extension_(cublasDotcEx, Int_ n, const X_, const Y_, Result_)
Extension_(cublasAxpyEx, Int_ n, const void* alpha, Type_ alphaType, const X_, Y_,
           Type_ executionType)
Extension_(cublasScalEx, Int_ n, const void* alpha, Type_ alphaType, X_, Type_ executionType)
Extension_(cublasCopyEx, Int_ n, const X_, Y_)
Extension_(cublasSwapEx, Int_ n, X_, Y_)
Extension_(cublasRotEx, Int_ n, X_, Y_, const void* c, const void* s, Type_ csType,
           Type_ executionType)
Extension_(cublasRotmEx, Int_ n, X_, Y_, const void* param, Type_ paramType, Type_ executionType)
Only32_(cublasRotgEx, void* a, void* b, Type_ abType, void* c, void* s, Type_ csType,
        Type_ executionType)
Only32_(cublasRotmgEx, void* d1, Type_ d1Type, void* d2, Type_ d2Type, void* x1, Type_ x1Type,
        const void* y1, Type_ y1Type, void* param, Type_ paramType, Type_ executionType)
Extension_(cublasSgemmEx, Sizes_, const float* alpha, const A_, const B_, const float* beta, C_)
Extension_(cublasCgemmEx, Sizes_, const cuComplex* alpha, const A_, const B_,
           const cuComplex* beta, C_)
Extension_(cublasCgemm3mEx, Sizes_, const cuComplex* alpha, const A_, const B_,
           const cuComplex* beta, C_)
Extension_(cublasGemmEx, Sizes_, const void* alpha, const A_, const B_, const void* beta, C_,
           Method_)
Extension_(cublasGemmStridedBatchedEx, Sizes_, const void* alpha, const A_, long long strideA,
           const B_, long long strideB, const void* beta, C_, long long strideC, Int_ batchCount,
           Method_)
Extension_(cublasGemmBatchedEx, Sizes_, const void* alpha, const void* const A[], Type_ Atype,
           Int_ lda, const void* const B[], Type_ Btype, Int_ ldb, const void* beta,
           void* const C[], Type_ Ctype, Int_ ldc, Int_ batchCount, Method_)
Extension_(cublasGemmGroupedBatchedEx, const Op_ transa[], const Op_ transb[], const Int_ m[],
           const Int_ n[], const Int_ k[], const void* alpha, const void* const A[], Type_ Atype,
           const Int_ lda[], const void* const B[], Type_ Btype, const Int_ ldb[], const void* beta,
           void* const C[], Type_ Ctype, const Int_ ldc[], Int_ groupCount, const Int_ groupSize[],
           cublasComputeType_t computeType)
RankK_(cublasCsyrkEx, cuComplex)
RankK_(cublasCsyrk3mEx, cuComplex)
RankK_(cublasCherkEx, float)
RankK_(cublasCherk3mEx, float)

#define Vector_ Int_ n, Int_ elemSize, const void* x, Int_ incx, void* y, Int_ incy
#define Matrix_ Int_ rows, Int_ cols, Int_ elemSize, const void* A, Int_ lda, void* B, Int_ ldb
cublasStatus_t Sized_(cublasSetVector)(Vector_);
cublasStatus_t Sized_(cublasGetVector)(Vector_);
cublasStatus_t Sized_(cublasSetMatrix)(Matrix_);
cublasStatus_t Sized_(cublasGetMatrix)(Matrix_);
cublasStatus_t Sized_(cublasSetVectorAsync)(Vector_, cudaStream_t stream);
cublasStatus_t Sized_(cublasGetVectorAsync)(Vector_, cudaStream_t stream);
cublasStatus_t Sized_(cublasSetMatrixAsync)(Matrix_, cudaStream_t stream);
cublasStatus_t Sized_(cublasGetMatrixAsync)(Matrix_, cudaStream_t stream);
/* clang-format on */

#undef Op_
#undef Fill_
#undef Diag_
#undef Side_
#undef Type_
#undef Index_
#undef Scalar_
#undef Paste_
#undef Join_
#undef Extension_
#undef Classic_
#undef Reduction_
#undef Sizes_
#undef BatchedGemv_
#undef BatchedGemm_
#undef X_
#undef Y_
#undef A_
#undef B_
#undef C_
#undef Result_
#undef Method_
#undef RankK_
#undef Vector_
#undef Matrix_
#undef Int_
#undef Sized_
#undef Only32_
