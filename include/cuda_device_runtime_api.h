/* The part of the runtime API that kernels can call, with -rdc. */
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include "cuda_runtime_api.h"
#include "host_defines.h"

#ifdef __CUDACC__

#define cudaStreamGraphTailLaunch ((cudaStream_t)0x0100000000000000)
#define cudaStreamGraphFireAndForget ((cudaStream_t)0x0200000000000000)
#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

// Each calls the symbol that nvcc's code calls, so one device runtime serves both.
#define HOSTWARP_DEVICE_CALL(result, name, parameters, ...) \
  extern "C" __device__ result __cudaCDP2##name parameters; \
  static __device__ inline result cuda##name parameters { return __cudaCDP2##name(__VA_ARGS__); }

// clang-format off
HOSTWARP_DEVICE_CALL(void*, GetParameterBuffer, (size_t alignment, size_t size), alignment, size)
HOSTWARP_DEVICE_CALL(cudaError_t, LaunchDevice,
    (void* kernel, void* parameters, dim3 grid, dim3 block, unsigned shared, cudaStream_t stream),
    kernel, parameters, grid, block, shared, stream)
HOSTWARP_DEVICE_CALL(cudaError_t, GetLastError, ())
HOSTWARP_DEVICE_CALL(cudaError_t, PeekAtLastError, ())
HOSTWARP_DEVICE_CALL(const char*, GetErrorString, (cudaError_t error), error)
HOSTWARP_DEVICE_CALL(const char*, GetErrorName, (cudaError_t error), error)
HOSTWARP_DEVICE_CALL(cudaError_t, GetDevice, (int* device), device)
HOSTWARP_DEVICE_CALL(cudaError_t, GetDeviceCount, (int* count), count)
HOSTWARP_DEVICE_CALL(cudaError_t, DeviceGetAttribute,
    (int* value, cudaDeviceAttr attribute, int device), value, attribute, device)
HOSTWARP_DEVICE_CALL(cudaError_t, DeviceGetLimit, (size_t* value, cudaLimit limit), value, limit)
HOSTWARP_DEVICE_CALL(cudaError_t, StreamCreateWithFlags, (cudaStream_t* stream, unsigned flags),
    stream, flags)
HOSTWARP_DEVICE_CALL(cudaError_t, StreamDestroy, (cudaStream_t stream), stream)
HOSTWARP_DEVICE_CALL(cudaError_t, StreamWaitEvent,
    (cudaStream_t stream, cudaEvent_t event, unsigned flags), stream, event, flags)
HOSTWARP_DEVICE_CALL(cudaError_t, EventCreateWithFlags, (cudaEvent_t* event, unsigned flags),
    event, flags)
HOSTWARP_DEVICE_CALL(cudaError_t, EventRecord, (cudaEvent_t event, cudaStream_t stream), event, stream)
HOSTWARP_DEVICE_CALL(cudaError_t, EventDestroy, (cudaEvent_t event), event)
HOSTWARP_DEVICE_CALL(cudaError_t, Malloc, (void** pointer, size_t size), pointer, size)
HOSTWARP_DEVICE_CALL(cudaError_t, Free, (void* pointer), pointer)
HOSTWARP_DEVICE_CALL(cudaError_t, MemcpyAsync,
    (void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t stream),
    to, from, size, kind, stream)
HOSTWARP_DEVICE_CALL(cudaError_t, MemsetAsync,
    (void* to, int value, size_t size, cudaStream_t stream), to, value, size, stream)
#undef HOSTWARP_DEVICE_CALL
// clang-format on

template <class Value>
static __device__ inline cudaError_t cudaMalloc(Value** pointer, size_t size) {
  return __cudaCDP2Malloc((void**)pointer, size);
}

extern "C" __device__ void cudaGraphSetConditional(cudaGraphConditionalHandle handle,
                                                   unsigned value);

static __device__ inline void cudaGridDependencySynchronize() {
  asm volatile("griddepcontrol.wait;" ::: "memory");
}
static __device__ inline void cudaTriggerProgrammaticLaunchCompletion() {
  asm volatile("griddepcontrol.launch_dependents;");
}

#endif
#endif
