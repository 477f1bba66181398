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

#include "hostwarp/device/runtime_calls.h"

extern "C" __device__ void* cudaGetParameterBuffer(size_t alignment, size_t size);
extern "C" __device__ cudaError_t cudaLaunchDevice(void* kernel, void* parameters, dim3 grid,
                                                   dim3 block, unsigned shared,
                                                   cudaStream_t stream);

template <class Value>
static __device__ inline cudaError_t cudaMalloc(Value** pointer, size_t size) {
  return cudaMalloc((void**)pointer, size);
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
