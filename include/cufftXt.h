/* cuFFT's extensions: plans by data type, several devices, and callbacks. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include "cudalibxt.h"
#include "cufft.h"

typedef enum cufftXtSubFormat_t {
  CUFFT_XT_FORMAT_INPUT = 0,
  CUFFT_XT_FORMAT_OUTPUT = 1,
  CUFFT_XT_FORMAT_INPLACE = 2,
  CUFFT_XT_FORMAT_INPLACE_SHUFFLED = 3,
  CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED = 4,
  CUFFT_XT_FORMAT_DISTRIBUTED_INPUT = 5,
  CUFFT_XT_FORMAT_DISTRIBUTED_OUTPUT = 6,
  CUFFT_FORMAT_UNDEFINED = 7
} cufftXtSubFormat;

typedef enum cufftXtCopyType_t {
  CUFFT_COPY_HOST_TO_DEVICE = 0,
  CUFFT_COPY_DEVICE_TO_HOST = 1,
  CUFFT_COPY_DEVICE_TO_DEVICE = 2,
  CUFFT_COPY_UNDEFINED = 3
} cufftXtCopyType;

typedef enum cufftXtQueryType_t {
  CUFFT_QUERY_1D_FACTORS = 0,
  CUFFT_QUERY_UNDEFINED = 1
} cufftXtQueryType;

typedef enum cufftXtWorkAreaPolicy_t {
  CUFFT_WORKAREA_MINIMAL = 0,
  CUFFT_WORKAREA_USER = 1,
  CUFFT_WORKAREA_PERFORMANCE = 2
} cufftXtWorkAreaPolicy;

typedef enum cufftXtCallbackType_t {
  CUFFT_CB_LD_COMPLEX = 0,
  CUFFT_CB_LD_COMPLEX_DOUBLE = 1,
  CUFFT_CB_LD_REAL = 2,
  CUFFT_CB_LD_REAL_DOUBLE = 3,
  CUFFT_CB_ST_COMPLEX = 4,
  CUFFT_CB_ST_COMPLEX_DOUBLE = 5,
  CUFFT_CB_ST_REAL = 6,
  CUFFT_CB_ST_REAL_DOUBLE = 7,
  CUFFT_CB_UNDEFINED = 8
} cufftXtCallbackType;

/* How one transform of one dimension is shuffled over the devices. */
typedef struct cufftXt1dFactors_t {
  long long size, stringCount, stringLength, substringLength, factor1, factor2;
  long long stringMask, substringMask, factor1Mask, factor2Mask;
  int stringShift, substringShift, factor1Shift, factor2Shift;
} cufftXt1dFactors;

typedef cufftComplex (*cufftCallbackLoadC)(void* input, size_t index, void* user, void* shared);
typedef void (*cufftCallbackStoreC)(void* output, size_t index, cufftComplex value, void* user,
                                    void* shared);
typedef cufftDoubleComplex (*cufftCallbackLoadZ)(void* input, size_t index, void* user,
                                                 void* shared);
typedef void (*cufftCallbackStoreZ)(void* output, size_t index, cufftDoubleComplex value,
                                    void* user, void* shared);
typedef cufftReal (*cufftCallbackLoadR)(void* input, size_t index, void* user, void* shared);
typedef void (*cufftCallbackStoreR)(void* output, size_t index, cufftReal value, void* user,
                                    void* shared);
typedef cufftDoubleReal (*cufftCallbackLoadD)(void* input, size_t index, void* user, void* shared);
typedef void (*cufftCallbackStoreD)(void* output, size_t index, cufftDoubleReal value, void* user,
                                    void* shared);
typedef cufftComplex (*cufftJITCallbackLoadC)(void* input, unsigned long long index, void* user,
                                              void* shared);
typedef void (*cufftJITCallbackStoreC)(void* output, unsigned long long index, cufftComplex value,
                                       void* user, void* shared);
typedef cufftDoubleComplex (*cufftJITCallbackLoadZ)(void* input, unsigned long long index,
                                                    void* user, void* shared);
typedef void (*cufftJITCallbackStoreZ)(void* output, unsigned long long index,
                                       cufftDoubleComplex value, void* user, void* shared);
typedef cufftReal (*cufftJITCallbackLoadR)(void* input, unsigned long long index, void* user,
                                           void* shared);
typedef void (*cufftJITCallbackStoreR)(void* output, unsigned long long index, cufftReal value,
                                       void* user, void* shared);
typedef cufftDoubleReal (*cufftJITCallbackLoadD)(void* input, unsigned long long index, void* user,
                                                 void* shared);
typedef void (*cufftJITCallbackStoreD)(void* output, unsigned long long index,
                                       cufftDoubleReal value, void* user, void* shared);

#ifdef __cplusplus
extern "C" {
#endif

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* lengths, long long* inEmbed,
                                long long inStride, long long inDistance, cudaDataType inType,
                                long long* outEmbed, long long outStride, long long outDistance,
                                cudaDataType outType, long long batch, size_t* workBytes,
                                cudaDataType executionType);
cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long* lengths, long long* inEmbed,
                               long long inStride, long long inDistance, cudaDataType inType,
                               long long* outEmbed, long long outStride, long long outDistance,
                               cudaDataType outType, long long batch, size_t* workBytes,
                               cudaDataType executionType);
cufftResult cufftXtSetWorkAreaPolicy(cufftHandle plan, cufftXtWorkAreaPolicy policy,
                                     size_t* workBytes);
cufftResult cufftXtExec(cufftHandle plan, void* input, void* output, int direction);

/* Several devices. A plan for them has a work area, and so a size, for each. */
cufftResult cufftXtSetGPUs(cufftHandle plan, int count, int* devices);
cufftResult cufftXtSetWorkArea(cufftHandle plan, void** workAreas);
cufftResult cufftXtQueryPlan(cufftHandle plan, void* answer, cufftXtQueryType query);
cufftResult cufftXtMalloc(cufftHandle plan, cudaLibXtDesc** array, cufftXtSubFormat format);
cufftResult cufftXtFree(cudaLibXtDesc* array);
cufftResult cufftXtMemcpy(cufftHandle plan, void* to, void* from, cufftXtCopyType kind);
cufftResult cufftXtExecDescriptor(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output,
                                  int direction);
cufftResult cufftXtExecDescriptorC2C(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output,
                                     int direction);
cufftResult cufftXtExecDescriptorR2C(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output);
cufftResult cufftXtExecDescriptorC2R(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output);
cufftResult cufftXtExecDescriptorZ2Z(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output,
                                     int direction);
cufftResult cufftXtExecDescriptorD2Z(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output);
cufftResult cufftXtExecDescriptorZ2D(cufftHandle plan, cudaLibXtDesc* input, cudaLibXtDesc* output);

/* Hostwarp refuses callbacks. */
cufftResult cufftXtSetCallback(cufftHandle plan, void** callbacks, cufftXtCallbackType type,
                               void** user);
cufftResult cufftXtSetJITCallback(cufftHandle plan, const char* name, const void* fatbin,
                                  size_t fatbinBytes, cufftXtCallbackType type, void** user);
cufftResult cufftXtSetCallbackSharedSize(cufftHandle plan, cufftXtCallbackType type, size_t bytes);
cufftResult cufftXtClearCallback(cufftHandle plan, cufftXtCallbackType type);

#ifdef __cplusplus
}
#endif

#endif
