// To nvcc, a runtime function and the form that kernels call are one, with the same default
// arguments. To clang they are overloads, so the device's is declared again to give it those.
#pragma once

__device__ cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0);
__device__ cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0);
__device__ cudaError_t cudaEventRecordWithFlags(cudaEvent_t, cudaStream_t = 0, unsigned = 0);
__device__ cudaError_t cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind,
                                       cudaStream_t = 0);
__device__ cudaError_t cudaMemcpy2DAsync(void*, size_t, const void*, size_t, size_t, size_t,
                                         cudaMemcpyKind, cudaStream_t = 0);
__device__ cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms*, cudaStream_t = 0);
__device__ cudaError_t cudaMemsetAsync(void*, int, size_t, cudaStream_t = 0);
__device__ cudaError_t cudaMemset2DAsync(void*, size_t, int, size_t, size_t, cudaStream_t = 0);
__device__ cudaError_t cudaMemset3DAsync(cudaPitchedPtr, int, cudaExtent, cudaStream_t = 0);
