// The forms of the runtime's functions that kernels call.
#pragma once

#ifdef __CUDA_ARCH__
// Each calls the symbol that nvcc's code calls, so one device runtime serves both.
#define HOSTWARP_DEVICE_CALL(result, name, parameters, ...) \
  extern "C" __device__ result __cudaCDP2##name parameters; \
  static __device__ inline result cuda##name parameters { return __cudaCDP2##name(__VA_ARGS__); }
#else
#define HOSTWARP_DEVICE_CALL(result, name, parameters, ...) __device__ result cuda##name parameters;
#endif

// clang-format off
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
