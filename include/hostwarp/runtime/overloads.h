// Runtime API: the C++ overloads, which take typed pointers, variables and kernels.
#pragma once

#include <utility>

#include "../../cuda_runtime_api.h"

// ---- Allocation. ----

// Takes `Value**` where the C function takes `void**`.
#define HOSTWARP_ALLOCATOR(name, parameters, ...) \
  template <class Value>                          \
  inline cudaError_t name parameters {            \
    return ::name((void**)pointer, __VA_ARGS__);  \
  }

// clang-format off
HOSTWARP_ALLOCATOR(cudaMalloc, (Value** pointer, size_t size), size)
HOSTWARP_ALLOCATOR(cudaMallocManaged,
                   (Value** pointer, size_t size, unsigned flags = cudaMemAttachGlobal), size, flags)
HOSTWARP_ALLOCATOR(cudaMallocPitch, (Value** pointer, size_t* pitch, size_t width, size_t height),
                   pitch, width, height)
HOSTWARP_ALLOCATOR(cudaMallocAsync, (Value** pointer, size_t size, cudaStream_t stream), size, stream)
HOSTWARP_ALLOCATOR(cudaMallocFromPoolAsync,
                   (Value** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream),
                   size, pool, stream)
HOSTWARP_ALLOCATOR(cudaHostAlloc, (Value** pointer, size_t size, unsigned flags), size, flags)
HOSTWARP_ALLOCATOR(cudaHostGetDevicePointer, (Value** pointer, void* host, unsigned flags),
                   host, flags)
HOSTWARP_ALLOCATOR(cudaLibraryGetGlobal,
                   (Value** pointer, size_t* size, cudaLibrary_t library, const char* name),
                   size, library, name)
HOSTWARP_ALLOCATOR(cudaLibraryGetManaged,
                   (Value** pointer, size_t* size, cudaLibrary_t library, const char* name),
                   size, library, name)
#undef HOSTWARP_ALLOCATOR
// clang-format on

template <class Value>
inline cudaError_t cudaMallocHost(Value** pointer, size_t size, unsigned flags = 0) {
  return ::cudaHostAlloc((void**)pointer, size, flags);
}

template <class Value>
inline cudaError_t cudaMallocAsync(Value** pointer, size_t size, cudaMemPool_t pool,
                                   cudaStream_t stream) {
  return ::cudaMallocFromPoolAsync((void**)pointer, size, pool, stream);
}

// ---- Variables, passed by reference, and kernels, passed as function pointers. ----

#define HOSTWARP_WITH_SYMBOL(name, parameters, ...) \
  template <class Variable>                         \
  inline cudaError_t name parameters {              \
    const void* symbol = (const void*)&variable;    \
    return ::name(__VA_ARGS__);                     \
  }
#define HOSTWARP_WITH_KERNEL(name, parameters, ...) \
  template <class Kernel>                           \
  inline cudaError_t name parameters {              \
    const void* function = (const void*)kernel;     \
    return ::name(__VA_ARGS__);                     \
  }

// clang-format off
HOSTWARP_WITH_SYMBOL(cudaGetSymbolAddress, (void** address, const Variable& variable), address, symbol)
HOSTWARP_WITH_SYMBOL(cudaGetSymbolSize, (size_t* size, const Variable& variable), size, symbol)
HOSTWARP_WITH_SYMBOL(cudaMemcpyToSymbol,
    (const Variable& variable, const void* from, size_t size, size_t offset = 0,
     cudaMemcpyKind kind = cudaMemcpyHostToDevice),
    symbol, from, size, offset, kind)
HOSTWARP_WITH_SYMBOL(cudaMemcpyToSymbolAsync,
    (const Variable& variable, const void* from, size_t size, size_t offset = 0,
     cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = nullptr),
    symbol, from, size, offset, kind, stream)
HOSTWARP_WITH_SYMBOL(cudaMemcpyFromSymbol,
    (void* to, const Variable& variable, size_t size, size_t offset = 0,
     cudaMemcpyKind kind = cudaMemcpyDeviceToHost),
    to, symbol, size, offset, kind)
HOSTWARP_WITH_SYMBOL(cudaMemcpyFromSymbolAsync,
    (void* to, const Variable& variable, size_t size, size_t offset = 0,
     cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = nullptr),
    to, symbol, size, offset, kind, stream)
HOSTWARP_WITH_SYMBOL(cudaGraphAddMemcpyNodeToSymbol,
    (cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
     const Variable& variable, const void* from, size_t size, size_t offset, cudaMemcpyKind kind),
    node, graph, after, count, symbol, from, size, offset, kind)
HOSTWARP_WITH_SYMBOL(cudaGraphAddMemcpyNodeFromSymbol,
    (cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count, void* to,
     const Variable& variable, size_t size, size_t offset, cudaMemcpyKind kind),
    node, graph, after, count, to, symbol, size, offset, kind)
HOSTWARP_WITH_SYMBOL(cudaGraphMemcpyNodeSetParamsToSymbol,
    (cudaGraphNode_t node, const Variable& variable, const void* from, size_t size, size_t offset,
     cudaMemcpyKind kind),
    node, symbol, from, size, offset, kind)
HOSTWARP_WITH_SYMBOL(cudaGraphMemcpyNodeSetParamsFromSymbol,
    (cudaGraphNode_t node, void* to, const Variable& variable, size_t size, size_t offset,
     cudaMemcpyKind kind),
    node, to, symbol, size, offset, kind)
HOSTWARP_WITH_SYMBOL(cudaGraphExecMemcpyNodeSetParamsToSymbol,
    (cudaGraphExec_t graph, cudaGraphNode_t node, const Variable& variable, const void* from,
     size_t size, size_t offset, cudaMemcpyKind kind),
    graph, node, symbol, from, size, offset, kind)
HOSTWARP_WITH_SYMBOL(cudaGraphExecMemcpyNodeSetParamsFromSymbol,
    (cudaGraphExec_t graph, cudaGraphNode_t node, void* to, const Variable& variable, size_t size,
     size_t offset, cudaMemcpyKind kind),
    graph, node, to, symbol, size, offset, kind)

HOSTWARP_WITH_KERNEL(cudaLaunchKernel,
    (Kernel* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0,
     cudaStream_t stream = nullptr),
    function, grid, block, arguments, shared, stream)
HOSTWARP_WITH_KERNEL(cudaLaunchCooperativeKernel,
    (Kernel* kernel, dim3 grid, dim3 block, void** arguments, size_t shared = 0,
     cudaStream_t stream = nullptr),
    function, grid, block, arguments, shared, stream)
HOSTWARP_WITH_KERNEL(cudaGetKernel, (cudaKernel_t* handle, Kernel* kernel), handle, function)
HOSTWARP_WITH_KERNEL(cudaFuncGetName, (const char** name, Kernel* kernel), name, function)
HOSTWARP_WITH_KERNEL(cudaFuncGetAttributes, (cudaFuncAttributes* attributes, Kernel* kernel),
    attributes, function)
HOSTWARP_WITH_KERNEL(cudaFuncSetAttribute, (Kernel* kernel, cudaFuncAttribute attribute, int value),
    function, attribute, value)
HOSTWARP_WITH_KERNEL(cudaFuncSetCacheConfig, (Kernel* kernel, cudaFuncCache config), function, config)
HOSTWARP_WITH_KERNEL(cudaFuncSetSharedMemConfig, (Kernel* kernel, cudaSharedMemConfig config),
    function, config)
HOSTWARP_WITH_KERNEL(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
    (int* blocks, Kernel* kernel, int threads, size_t shared),
    blocks, function, threads, shared)
HOSTWARP_WITH_KERNEL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
    (int* blocks, Kernel* kernel, int threads, size_t shared, unsigned flags),
    blocks, function, threads, shared, flags)
HOSTWARP_WITH_KERNEL(cudaOccupancyAvailableDynamicSMemPerBlock,
    (size_t* shared, Kernel* kernel, int blocks, int threads),
    shared, function, blocks, threads)
HOSTWARP_WITH_KERNEL(cudaOccupancyMaxPotentialClusterSize,
    (int* size, Kernel* kernel, const cudaLaunchConfig_t* config),
    size, function, config)
HOSTWARP_WITH_KERNEL(cudaOccupancyMaxActiveClusters,
    (int* clusters, Kernel* kernel, const cudaLaunchConfig_t* config),
    clusters, function, config)
#undef HOSTWARP_WITH_KERNEL
#undef HOSTWARP_WITH_SYMBOL
// clang-format on

// These three are static because each file of a program chooses its own kind of default stream.
namespace __hostwarp {

template <class... Parameters>
static cudaError_t launch(const cudaLaunchConfig_t* config, const void* kernel,
                          Parameters... values) {
  void* addresses[] = {(void*)__builtin_addressof(values)..., nullptr};
  return ::cudaLaunchKernelExC(config, kernel, addresses);
}

}  // namespace __hostwarp

// The arguments are converted to the kernel's parameter types.
template <class... Parameters, class... Arguments>
static cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config,
                                      void (*kernel)(Parameters...), Arguments&&... arguments) {
  return __hostwarp::launch<Parameters...>(config, (const void*)kernel,
                                           std::forward<Arguments>(arguments)...);
}

template <class... Arguments>
static cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, cudaKernel_t kernel,
                                      Arguments&&... arguments) {
  return __hostwarp::launch(config, kernel, std::forward<Arguments>(arguments)...);
}

// ---- The largest block size that keeps the most threads on a multiprocessor. ----

template <class SharedOfBlockSize, class Kernel>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int* gridSize, int* blockSize, Kernel kernel, SharedOfBlockSize sharedOf, int limit = 0,
    unsigned flags = 0) {
  if (!gridSize || !blockSize || !kernel) return cudaErrorInvalidValue;
  int device = 0, processors = 0;
  cudaFuncAttributes attributes;
  cudaError_t status = cudaGetDevice(&device);
  if (!status) status = cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
  if (!status) status = ::cudaFuncGetAttributes(&attributes, (const void*)kernel);
  if (status) return status;
  if (limit == 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;

  int bestThreads = 0, bestBlocks = 0;
  for (int threads = limit; threads > 0; threads = (threads - 1) / 32 * 32) {
    int blocks = 0;
    status = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &blocks, (const void*)kernel, threads, sharedOf(threads), flags);
    if (status) return status;
    if (blocks * threads > bestBlocks * bestThreads) {
      bestThreads = threads;
      bestBlocks = blocks;
    }
  }
  *gridSize = bestBlocks * processors;
  *blockSize = bestThreads;
  return cudaSuccess;
}

template <class SharedOfBlockSize, class Kernel>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* gridSize, int* blockSize,
                                                                  Kernel kernel,
                                                                  SharedOfBlockSize sharedOf,
                                                                  int limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(gridSize, blockSize, kernel,
                                                                 sharedOf, limit);
}

template <class Kernel>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* gridSize, int* blockSize,
                                                               Kernel kernel, size_t shared = 0,
                                                               int limit = 0, unsigned flags = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
      gridSize, blockSize, kernel, [shared](int) { return shared; }, limit, flags);
}

template <class Kernel>
inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int* gridSize, int* blockSize, Kernel kernel,
                                                      size_t shared = 0, int limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(gridSize, blockSize, kernel, shared, limit);
}

// ---- Other forms of a call. ----

inline cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
  return ::cudaEventCreateWithFlags(event, flags);
}

inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                        cudaGraphNode_t* /*failedNode*/, char* /*log*/,
                                        size_t /*logSize*/) {
  return ::cudaGraphInstantiate(executable, graph, 0);
}

inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                       cudaGraphNode_t* failedNode,
                                       cudaGraphExecUpdateResult* result) {
  cudaGraphExecUpdateResultInfo outcome = {};
  const cudaError_t status = ::cudaGraphExecUpdate(executable, graph, &outcome);
  if (failedNode) *failedNode = outcome.errorNode;
  if (result) *result = outcome.result;
  return status;
}

template <class Owned>
inline cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, Owned* owned, unsigned references,
                                        unsigned flags) {
  return ::cudaUserObjectCreate(
      object, owned, [](void* pointer) { delete static_cast<Owned*>(pointer); }, references, flags);
}
