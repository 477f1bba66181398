/* The part of the runtime API that kernels can call, with -rdc. */
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#include "cuda_runtime_api.h"
#include "host_defines.h"

#ifdef __CUDACC__

#define cudaStreamGraphTailLaunch ((cudaStream_t)0x0100000000000000)
#define cudaStreamGraphFireAndForget ((cudaStream_t)0x0200000000000000)
#define cudaStreamGraphFireAndForgetAsSibling ((cudaStream_t)0x0300000000000000)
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
HOSTWARP_DEVICE_CALL(cudaError_t, Memcpy2DAsync,
    (void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t rows,
     cudaMemcpyKind kind, cudaStream_t stream),
    to, toPitch, from, fromPitch, width, rows, kind, stream)
HOSTWARP_DEVICE_CALL(cudaError_t, Memset2DAsync,
    (void* to, size_t pitch, int value, size_t width, size_t rows, cudaStream_t stream),
    to, pitch, value, width, rows, stream)
HOSTWARP_DEVICE_CALL(cudaError_t, Memcpy3DAsync, (const cudaMemcpy3DParms* box, cudaStream_t stream),
    box, stream)
HOSTWARP_DEVICE_CALL(cudaError_t, Memset3DAsync,
    (cudaPitchedPtr to, int value, cudaExtent extent, cudaStream_t stream), to, value, extent, stream)
HOSTWARP_DEVICE_CALL(cudaError_t, EventRecordWithFlags,
    (cudaEvent_t event, cudaStream_t stream, unsigned flags), event, stream, flags)
HOSTWARP_DEVICE_CALL(cudaError_t, DeviceGetCacheConfig, (cudaFuncCache* config), config)
HOSTWARP_DEVICE_CALL(cudaError_t, DeviceGetSharedMemConfig, (cudaSharedMemConfig* config), config)
HOSTWARP_DEVICE_CALL(cudaError_t, RuntimeGetVersion, (int* version), version)
HOSTWARP_DEVICE_CALL(cudaError_t, FuncGetAttributes,
    (cudaFuncAttributes* attributes, const void* kernel), attributes, kernel)
HOSTWARP_DEVICE_CALL(cudaError_t, OccupancyMaxActiveBlocksPerMultiprocessor,
    (int* blocks, const void* kernel, int threads, size_t shared), blocks, kernel, threads, shared)
HOSTWARP_DEVICE_CALL(cudaError_t, OccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
    (int* blocks, const void* kernel, int threads, size_t shared, unsigned flags),
    blocks, kernel, threads, shared, flags)
#undef HOSTWARP_DEVICE_CALL
// clang-format on

template <class Value>
static __device__ inline cudaError_t cudaMalloc(Value** pointer, size_t size) {
  return __cudaCDP2Malloc((void**)pointer, size);
}

extern "C" __device__ void cudaGraphSetConditional(cudaGraphConditionalHandle handle,
                                                   unsigned value);
extern "C" __device__ cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream);
extern "C" __device__ cudaError_t cudaGraphKernelNodeSetParam(cudaGraphDeviceNode_t node,
                                                              size_t offset, const void* value,
                                                              size_t size);
extern "C" __device__ cudaError_t cudaGraphKernelNodeSetGridDim(cudaGraphDeviceNode_t node,
                                                                dim3 grid);
extern "C" __device__ cudaError_t cudaGraphKernelNodeSetEnabled(cudaGraphDeviceNode_t node,
                                                                bool enabled);
extern "C" __device__ cudaError_t
cudaGraphKernelNodeUpdatesApply(const cudaGraphKernelNodeUpdate* updates, size_t count);

template <class Value>
static __device__ inline cudaError_t cudaGraphKernelNodeSetParam(cudaGraphDeviceNode_t node,
                                                                 size_t offset,
                                                                 const Value& value) {
  return cudaGraphKernelNodeSetParam(node, offset, &value, sizeof value);
}

static __device__ inline cudaGraphExec_t cudaGetCurrentGraphExec() {
  unsigned long long graph;
  asm("mov.u64 %0, %%current_graph_exec;" : "=l"(graph));
  return (cudaGraphExec_t)graph;
}

static __device__ inline void cudaGridDependencySynchronize() {
  asm volatile("griddepcontrol.wait;" ::: "memory");
}
static __device__ inline void cudaTriggerProgrammaticLaunchCompletion() {
  asm volatile("griddepcontrol.launch_dependents;");
}

#endif
#endif
