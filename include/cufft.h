/* cuFFT: Fourier transforms of one to three dimensions. */
#ifndef _CUFFT_H_
#define _CUFFT_H_

#include "cuComplex.h"
#include "driver_types.h"
#include "library_types.h"

#define CUFFT_VER_MAJOR 12
#define CUFFT_VER_MINOR 0
#define CUFFT_VER_PATCH 0
#define CUFFT_VER_BUILD 61
#define CUFFT_VERSION 12000

#ifndef CUFFTAPI
#define CUFFTAPI
#endif

typedef enum cufftResult_t {
  CUFFT_SUCCESS = 0,
  CUFFT_INVALID_PLAN = 1,
  CUFFT_ALLOC_FAILED = 2,
  CUFFT_INVALID_TYPE = 3,
  CUFFT_INVALID_VALUE = 4,
  CUFFT_INTERNAL_ERROR = 5,
  CUFFT_EXEC_FAILED = 6,
  CUFFT_SETUP_FAILED = 7,
  CUFFT_INVALID_SIZE = 8,
  CUFFT_UNALIGNED_DATA = 9,
  CUFFT_INVALID_DEVICE = 11,
  CUFFT_NO_WORKSPACE = 13,
  CUFFT_NOT_IMPLEMENTED = 14,
  CUFFT_NOT_SUPPORTED = 16,
  CUFFT_MISSING_DEPENDENCY = 17,
  CUFFT_NVRTC_FAILURE = 18,
  CUFFT_NVJITLINK_FAILURE = 19,
  CUFFT_NVSHMEM_FAILURE = 20
} cufftResult;
#define MAX_CUFFT_ERROR 0x15

typedef enum cufftType_t {
  CUFFT_C2C = 0x29,
  CUFFT_R2C = 0x2a,
  CUFFT_C2R = 0x2c,
  CUFFT_Z2Z = 0x69,
  CUFFT_D2Z = 0x6a,
  CUFFT_Z2D = 0x6c
} cufftType;

/* The sign of the exponent. Neither direction divides by the size. */
#define CUFFT_FORWARD -1
#define CUFFT_INVERSE 1

typedef enum cufftCompatibility_t { CUFFT_COMPATIBILITY_FFTW_PADDING = 1 } cufftCompatibility;
#define CUFFT_COMPATIBILITY_DEFAULT CUFFT_COMPATIBILITY_FFTW_PADDING

typedef enum cufftProperty_t {
  NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT = 1,
  NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS = 2
} cufftProperty;

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

typedef int cufftHandle;
#define CUFFT_PLAN_NULL -1
#define MAX_SHIM_RANK 3

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftGetVersion(int* version);
cufftResult cufftGetProperty(libraryPropertyType property, int* value);

/* A plan in one step. */
cufftResult cufftPlan1d(cufftHandle* plan, int nx, cufftType type, int batch);
cufftResult cufftPlan2d(cufftHandle* plan, int nx, int ny, cufftType type);
cufftResult cufftPlan3d(cufftHandle* plan, int nx, int ny, int nz, cufftType type);
cufftResult cufftPlanMany(cufftHandle* plan, int rank, int* lengths, int* inEmbed, int inStride,
                          int inDistance, int* outEmbed, int outStride, int outDistance,
                          cufftType type, int batch);

/* A plan in two steps, with options in between. */
cufftResult cufftCreate(cufftHandle* plan);
cufftResult cufftMakePlan1d(cufftHandle plan, int nx, cufftType type, int batch, size_t* workBytes);
cufftResult cufftMakePlan2d(cufftHandle plan, int nx, int ny, cufftType type, size_t* workBytes);
cufftResult cufftMakePlan3d(cufftHandle plan, int nx, int ny, int nz, cufftType type,
                            size_t* workBytes);
cufftResult cufftMakePlanMany(cufftHandle plan, int rank, int* lengths, int* inEmbed, int inStride,
                              int inDistance, int* outEmbed, int outStride, int outDistance,
                              cufftType type, int batch, size_t* workBytes);
cufftResult cufftMakePlanMany64(cufftHandle plan, int rank, long long* lengths, long long* inEmbed,
                                long long inStride, long long inDistance, long long* outEmbed,
                                long long outStride, long long outDistance, cufftType type,
                                long long batch, size_t* workBytes);
cufftResult cufftDestroy(cufftHandle plan);

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream);
cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates);
cufftResult cufftSetWorkArea(cufftHandle plan, void* workArea);
cufftResult cufftSetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long value);
cufftResult cufftGetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long* value);
cufftResult cufftResetPlanProperty(cufftHandle plan, cufftProperty property);

/* The size of the work area. */
cufftResult cufftEstimate1d(int nx, cufftType type, int batch, size_t* workBytes);
cufftResult cufftEstimate2d(int nx, int ny, cufftType type, size_t* workBytes);
cufftResult cufftEstimate3d(int nx, int ny, int nz, cufftType type, size_t* workBytes);
cufftResult cufftEstimateMany(int rank, int* lengths, int* inEmbed, int inStride, int inDistance,
                              int* outEmbed, int outStride, int outDistance, cufftType type,
                              int batch, size_t* workBytes);
cufftResult cufftGetSize1d(cufftHandle plan, int nx, cufftType type, int batch, size_t* workBytes);
cufftResult cufftGetSize2d(cufftHandle plan, int nx, int ny, cufftType type, size_t* workBytes);
cufftResult cufftGetSize3d(cufftHandle plan, int nx, int ny, int nz, cufftType type,
                           size_t* workBytes);
cufftResult cufftGetSizeMany(cufftHandle plan, int rank, int* lengths, int* inEmbed, int inStride,
                             int inDistance, int* outEmbed, int outStride, int outDistance,
                             cufftType type, int batch, size_t* workBytes);
cufftResult cufftGetSizeMany64(cufftHandle plan, int rank, long long* lengths, long long* inEmbed,
                               long long inStride, long long inDistance, long long* outEmbed,
                               long long outStride, long long outDistance, cufftType type,
                               long long batch, size_t* workBytes);
cufftResult cufftGetSize(cufftHandle plan, size_t* workBytes);

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* input, cufftComplex* output,
                         int direction);
cufftResult cufftExecR2C(cufftHandle plan, cufftReal* input, cufftComplex* output);
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* input, cufftReal* output);
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleComplex* output,
                         int direction);
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* input, cufftDoubleComplex* output);
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleReal* output);

#ifdef __cplusplus
}
#endif

#endif
