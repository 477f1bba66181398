// The structs that hold all of a device's attributes.
#include <cstring>

#include "api/device_properties_12.h"
#include "api/entry.h"
#include "core/contexts/device.h"
#include "core/contexts/device_limits.h"

namespace hostwarp::api {
namespace {

#define GET(name) core::deviceAttribute(CU_DEVICE_ATTRIBUTE_##name, device)

// The attributes of an array's elements are consecutive.
template <size_t N>
void getAll(int (&values)[N], CUdevice_attribute first, int device) {
  for (size_t i = 0; i < N; ++i)
    values[i] = core::deviceAttribute(static_cast<CUdevice_attribute>(first + i), device);
}
#define GET_ALL(array, first) getAll(array, CU_DEVICE_ATTRIBUTE_##first, device)

template <class Properties>
void describeImages(Properties& p, int device) {
  p.textureAlignment = GET(TEXTURE_ALIGNMENT);
  p.texturePitchAlignment = GET(TEXTURE_PITCH_ALIGNMENT);
  p.surfaceAlignment = GET(SURFACE_ALIGNMENT);
  p.maxTexture1D = GET(MAXIMUM_TEXTURE1D_WIDTH);
  p.maxTexture1DMipmap = GET(MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH);
  p.maxTextureCubemap = GET(MAXIMUM_TEXTURECUBEMAP_WIDTH);
  p.maxSurface1D = GET(MAXIMUM_SURFACE1D_WIDTH);
  p.maxSurfaceCubemap = GET(MAXIMUM_SURFACECUBEMAP_WIDTH);
  GET_ALL(p.maxTexture2D, MAXIMUM_TEXTURE2D_WIDTH);
  GET_ALL(p.maxTexture2DMipmap, MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH);
  GET_ALL(p.maxTexture2DLinear, MAXIMUM_TEXTURE2D_LINEAR_WIDTH);
  GET_ALL(p.maxTexture2DGather, MAXIMUM_TEXTURE2D_GATHER_WIDTH);
  GET_ALL(p.maxTexture3D, MAXIMUM_TEXTURE3D_WIDTH);
  GET_ALL(p.maxTexture3DAlt, MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE);
  GET_ALL(p.maxTexture1DLayered, MAXIMUM_TEXTURE1D_LAYERED_WIDTH);
  GET_ALL(p.maxTexture2DLayered, MAXIMUM_TEXTURE2D_LAYERED_WIDTH);
  GET_ALL(p.maxTextureCubemapLayered, MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH);
  GET_ALL(p.maxSurface2D, MAXIMUM_SURFACE2D_WIDTH);
  GET_ALL(p.maxSurface3D, MAXIMUM_SURFACE3D_WIDTH);
  GET_ALL(p.maxSurface1DLayered, MAXIMUM_SURFACE1D_LAYERED_WIDTH);
  GET_ALL(p.maxSurface2DLayered, MAXIMUM_SURFACE2D_LAYERED_WIDTH);
  GET_ALL(p.maxSurfaceCubemapLayered, MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH);
}

// The fields that CUDA 12 and 13 share. Those of features that we lack stay 0.
template <class Properties>
Properties describe(int device) {
  Properties p{};
  p.uuid = core::Device::get(device).uuid();
  std::strcpy(p.name, core::Device::name());
  p.major = GET(COMPUTE_CAPABILITY_MAJOR);
  p.minor = GET(COMPUTE_CAPABILITY_MINOR);
  p.pciBusID = GET(PCI_BUS_ID);
  p.multiGpuBoardGroupID = GET(MULTI_GPU_BOARD_GROUP_ID);

  p.multiProcessorCount = GET(MULTIPROCESSOR_COUNT);
  p.warpSize = GET(WARP_SIZE);
  GET_ALL(p.maxThreadsDim, MAX_BLOCK_DIM_X);
  GET_ALL(p.maxGridSize, MAX_GRID_DIM_X);
  p.maxThreadsPerBlock = GET(MAX_THREADS_PER_BLOCK);
  p.maxThreadsPerMultiProcessor = GET(MAX_THREADS_PER_MULTIPROCESSOR);
  p.maxBlocksPerMultiProcessor = GET(MAX_BLOCKS_PER_MULTIPROCESSOR);
  p.regsPerBlock = GET(MAX_REGISTERS_PER_BLOCK);
  p.regsPerMultiprocessor = GET(MAX_REGISTERS_PER_MULTIPROCESSOR);
  p.concurrentKernels = GET(CONCURRENT_KERNELS);
  p.asyncEngineCount = GET(ASYNC_ENGINE_COUNT);
  p.streamPrioritiesSupported = GET(STREAM_PRIORITIES_SUPPORTED);
  p.computePreemptionSupported = GET(COMPUTE_PREEMPTION_SUPPORTED);
  p.cooperativeLaunch = GET(COOPERATIVE_LAUNCH);
  p.clusterLaunch = GET(CLUSTER_LAUNCH);

  p.totalGlobalMem = core::Device::totalMemory();
  p.totalConstMem = GET(TOTAL_CONSTANT_MEMORY);
  p.sharedMemPerBlock = GET(MAX_SHARED_MEMORY_PER_BLOCK);
  p.sharedMemPerBlockOptin = GET(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  p.sharedMemPerMultiprocessor = GET(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
  p.reservedSharedMemPerBlock = GET(RESERVED_SHARED_MEMORY_PER_BLOCK);
  p.memPitch = GET(MAX_PITCH);
  p.memoryBusWidth = GET(GLOBAL_MEMORY_BUS_WIDTH);
  p.l2CacheSize = GET(L2_CACHE_SIZE);
  p.persistingL2CacheMaxSize = GET(MAX_PERSISTING_L2_CACHE_SIZE);
  p.accessPolicyMaxWindowSize = GET(MAX_ACCESS_POLICY_WINDOW_SIZE);
  p.globalL1CacheSupported = GET(GLOBAL_L1_CACHE_SUPPORTED);
  p.localL1CacheSupported = GET(LOCAL_L1_CACHE_SUPPORTED);
  p.unifiedAddressing = GET(UNIFIED_ADDRESSING);
  p.canMapHostMemory = GET(CAN_MAP_HOST_MEMORY);
  p.managedMemory = GET(MANAGED_MEMORY);
  p.concurrentManagedAccess = GET(CONCURRENT_MANAGED_ACCESS);
  p.hostRegisterSupported = GET(HOST_REGISTER_SUPPORTED);
  p.hostRegisterReadOnlySupported = GET(READ_ONLY_HOST_REGISTER_SUPPORTED);
  p.canUseHostPointerForRegisteredMem = GET(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM);
  p.memoryPoolsSupported = GET(MEMORY_POOLS_SUPPORTED);
  p.memoryPoolSupportedHandleTypes = GET(MEMPOOL_SUPPORTED_HANDLE_TYPES);
  p.ipcEventSupported = GET(IPC_EVENT_SUPPORTED);
  describeImages(p, device);
  return p;
}

}  // namespace

HOSTWARP_API(cudaGetDeviceProperties, cudaDeviceProp* properties, int device) {
  cudaDeviceProp& p = out(properties) = describe<cudaDeviceProp>(device);
  p.deviceNumaId = GET(NUMA_ID);
}

HOSTWARP_API(cudaGetDeviceProperties_v2, DeviceProperties12* properties, int device) {
  DeviceProperties12& p = out(properties) = describe<DeviceProperties12>(device);
  p.clockRate = GET(CLOCK_RATE);
  p.memoryClockRate = GET(MEMORY_CLOCK_RATE);
  p.deviceOverlap = GET(GPU_OVERLAP);
  p.maxTexture1DLinear = GET(MAXIMUM_TEXTURE1D_LINEAR_WIDTH);
  p.singleToDoublePrecisionPerfRatio = GET(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO);
}

// Under this name CUDA 12 fills the shorter struct of CUDA 11.
HOSTWARP_API(cudaGetDeviceProperties_cuda12, void* properties, int device) {
  require(properties != nullptr);
  DeviceProperties12 all;
  body::cudaGetDeviceProperties_v2(&all, device);
  std::memcpy(properties, &all, offsetof(DeviceProperties12, hostRegisterSupported));
}

HOSTWARP_API(cuDeviceGetProperties, CUdevprop* properties, CUdevice device) {
  core::Device::get(device);
  CUdevprop& p = out(properties);
  p.maxThreadsPerBlock = GET(MAX_THREADS_PER_BLOCK);
  GET_ALL(p.maxThreadsDim, MAX_BLOCK_DIM_X);
  GET_ALL(p.maxGridSize, MAX_GRID_DIM_X);
  p.sharedMemPerBlock = GET(MAX_SHARED_MEMORY_PER_BLOCK);
  p.totalConstantMemory = GET(TOTAL_CONSTANT_MEMORY);
  p.SIMDWidth = GET(WARP_SIZE);
  p.memPitch = GET(MAX_PITCH);
  p.regsPerBlock = GET(MAX_REGISTERS_PER_BLOCK);
  p.clockRate = GET(CLOCK_RATE);
  p.textureAlign = GET(TEXTURE_ALIGNMENT);
}

}  // namespace hostwarp::api
