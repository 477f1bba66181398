/* The legacy interface of cuBLAS, which has no handles. New programs use cublas_v2.h. */
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "cublas.h and cublas_v2.h give the same names to different functions: include only one"
#endif

#include "cublas_api.h"
#include "cuda_runtime.h"

#define cublasStatus cublasStatus_t

#ifdef __cplusplus
extern "C" {
#endif

cublasStatus_t cublasInit(void);
cublasStatus_t cublasShutdown(void);
cublasStatus_t cublasGetError(void);
cublasStatus_t cublasGetVersion(int* version);
cublasStatus_t cublasAlloc(int n, int elemSize, void** devicePtr);
cublasStatus_t cublasFree(void* devicePtr);
cublasStatus_t cublasSetKernelStream(cudaStream_t stream);

void cublasSrotg(float* a, float* b, float* c, float* s);
void cublasDrotg(double* a, double* b, double* c, double* s);
void cublasCrotg(cuComplex* a, cuComplex b, float* c, cuComplex* s);
void cublasZrotg(cuDoubleComplex* a, cuDoubleComplex b, double* c, cuDoubleComplex* s);
void cublasSrotmg(float* d1, float* d2, float* x1, const float* y1, float* param);
void cublasDrotmg(double* d1, double* d2, double* x1, const double* y1, double* param);

#define Int_ int
#define Index_ int
#define Op_ char
#define Fill_ char
#define Diag_ char
#define Side_ char
#define Scalar_(T) T
#define Classic_(name, ...) void name(__VA_ARGS__);
#define Reduction_(T, name, ...) T name(__VA_ARGS__);
#include "hostwarp/blas/four_types.h"
#undef Int_
#undef Index_
#undef Op_
#undef Fill_
#undef Diag_
#undef Side_
#undef Scalar_
#undef Classic_
#undef Reduction_

#ifdef __cplusplus
}
#endif

#endif
