// The attributes of kernels, and how many of their blocks fit on the device.
#include "api/current.h"
#include "api/entry.h"
#include "api/launch.h"
#include "api/registration.h"
#include "core/contexts/context.h"
#include "core/contexts/device_limits.h"

namespace hostwarp::api {
namespace {

using core::LaunchRules;
using core::LibraryKernel;

void describeParameter(const image::KernelDescription& kernel, size_t index, size_t* offset,
                       size_t* size) {
  require(index < kernel.parameters.size());
  out(offset) = kernel.parameters[index].offset;
  setIfGiven(size, kernel.parameters[index].size);
}

void requireOccupancyFlags(unsigned flags) {
  require(flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
}

template <class Config>
int residentClusters(const void* name, const Config* config) {
  return function(name)->rules().residentClusters(readConfig(in(config)).shape,
                                                  context().multiprocessors());
}

template <class Config>
int largestCluster(const void* name, const Config* config) {
  const LaunchRules rules = function(name)->rules();
  rules.clusterOf(readConfig(in(config)).shape);
  return static_cast<int>(rules.largestCluster());
}

}  // namespace

HOSTWARP_API(cuFuncGetAttribute, int* value, CUfunction_attribute attribute, CUfunction handle) {
  out(value) = function(handle)->rules().attribute(attribute);
}

HOSTWARP_API(cudaFuncGetAttributes, cudaFuncAttributes* attributes, const void* name) {
  cudaFuncAttributes& result = out(attributes);
  result = function(name)->rules().attributes();
}

HOSTWARP_API(cuFuncSetAttribute, CUfunction handle, CUfunction_attribute attribute, int value) {
  function(handle)->setAttribute(attribute, value);
}
HOSTWARP_ALIAS(cudaFuncSetAttribute, cuFuncSetAttribute);

HOSTWARP_API(cuFuncSetCacheConfig, CUfunction handle, CUfunc_cache preference) {
  const std::shared_ptr<core::Function> kernel = function(handle);
  require(core::isAtMost(preference, CU_FUNC_CACHE_PREFER_EQUAL));
  kernel->preferCache(preference);
}
HOSTWARP_ALIAS(cudaFuncSetCacheConfig, cuFuncSetCacheConfig);

HOSTWARP_API(cuFuncSetSharedMemConfig, CUfunction handle, CUsharedconfig banks) {
  function(handle);
  require(core::isAtMost(banks, CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE));
}
HOSTWARP_ALIAS(cudaFuncSetSharedMemConfig, cuFuncSetSharedMemConfig);

HOSTWARP_API(cuFuncGetName, const char** name, CUfunction handle) {
  out(name) = function(handle)->description().name.c_str();
}
HOSTWARP_ALIAS(cudaFuncGetName, cuFuncGetName);

HOSTWARP_API(cuFuncGetParamInfo, CUfunction handle, size_t index, size_t* offset, size_t* size) {
  describeParameter(function(handle)->description(), index, offset, size);
}
HOSTWARP_ALIAS(cudaFuncGetParamInfo, cuFuncGetParamInfo);

HOSTWARP_API(cuFuncGetModule, CUmodule* module, CUfunction handle) {
  out(module) = function(handle)->module().handle();
}

// Nothing to load: kernels are compiled at launch, for the block's shape.
HOSTWARP_API(cuFuncLoad, CUfunction handle) { function(handle); }

HOSTWARP_API(cuFuncIsLoaded, CUfunctionLoadingState* state, CUfunction handle) {
  function(handle);
  out(state) = CU_FUNCTION_LOADING_STATE_LOADED;
}

// Kernels, which need no context.

HOSTWARP_API(cuKernelGetAttribute, int* value, CUfunction_attribute attribute, CUkernel kernel,
             CUdevice device) {
  out(value) =
      LibraryKernel::get(kernel)->rulesOn(core::Device::get(device).ordinal()).attribute(attribute);
}

HOSTWARP_API(cuKernelSetAttribute, CUfunction_attribute attribute, int value, CUkernel kernel,
             CUdevice device) {
  LibraryKernel::get(kernel)->setAttribute(core::Device::get(device).ordinal(), attribute, value);
}

HOSTWARP_API(cudaKernelSetAttributeForDevice, cudaKernel_t kernel, cudaFuncAttribute attribute,
             int value, int device) {
  body::cuKernelSetAttribute(static_cast<CUfunction_attribute>(attribute), value, kernel, device);
}

HOSTWARP_API(cuKernelSetCacheConfig, CUkernel kernel, CUfunc_cache preference, CUdevice device) {
  LibraryKernel::get(kernel);
  core::Device::get(device);
  require(core::isAtMost(preference, CU_FUNC_CACHE_PREFER_EQUAL));
}

HOSTWARP_API(cuKernelGetName, const char** name, CUkernel kernel) {
  out(name) = LibraryKernel::get(kernel)->name().c_str();
}

HOSTWARP_API(cuKernelGetParamInfo, CUkernel kernel, size_t index, size_t* offset, size_t* size) {
  describeParameter(LibraryKernel::get(kernel)->description(), index, offset, size);
}

// Occupancy.

HOSTWARP_API(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int* blocks, CUfunction handle,
             int threads, size_t dynamicSharedBytes, unsigned flags) {
  requireOccupancyFlags(flags);
  require(threads > 0);
  out(blocks) = function(handle)->rules().blocksPerMultiprocessor(threads, dynamicSharedBytes);
}
HOSTWARP_ALIAS(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
               cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags);

HOSTWARP_API(cuOccupancyMaxActiveBlocksPerMultiprocessor, int* blocks, CUfunction handle,
             int threads, size_t dynamicSharedBytes) {
  body::cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, handle, threads,
                                                             dynamicSharedBytes, 0);
}
HOSTWARP_ALIAS(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
               cuOccupancyMaxActiveBlocksPerMultiprocessor);

// The largest block size among those that keep the most threads resident.
HOSTWARP_API(cuOccupancyMaxPotentialBlockSizeWithFlags, int* gridSize, int* blockSize,
             CUfunction handle, CUoccupancyB2DSize sharedBytesFor, size_t dynamicSharedBytes,
             int mostThreads, unsigned flags) {
  requireOccupancyFlags(flags);
  require(gridSize && blockSize && mostThreads >= 0);
  const LaunchRules rules = function(handle)->rules();
  int threads = rules.attribute(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (mostThreads > 0) threads = std::min(threads, mostThreads);
  int bestThreads = 0, bestBlocks = 0;
  for (; threads > 0; threads = core::roundUp(threads, abi::kWarpSize) - abi::kWarpSize) {
    const int blocks = rules.blocksPerMultiprocessor(
        threads, sharedBytesFor ? sharedBytesFor(threads) : dynamicSharedBytes);
    if (blocks * threads <= bestBlocks * bestThreads) continue;
    bestThreads = threads;
    bestBlocks = blocks;
  }
  *gridSize = bestBlocks * context().multiprocessors();
  *blockSize = bestThreads;
}

HOSTWARP_API(cuOccupancyMaxPotentialBlockSize, int* gridSize, int* blockSize, CUfunction handle,
             CUoccupancyB2DSize sharedBytesFor, size_t dynamicSharedBytes, int mostThreads) {
  body::cuOccupancyMaxPotentialBlockSizeWithFlags(gridSize, blockSize, handle, sharedBytesFor,
                                                  dynamicSharedBytes, mostThreads, 0);
}

HOSTWARP_API(cuOccupancyAvailableDynamicSMemPerBlock, size_t* bytes, CUfunction handle, int blocks,
             int threads) {
  out(bytes) = function(handle)->rules().dynamicSharedBytesFor(blocks, threads);
}
HOSTWARP_ALIAS(cudaOccupancyAvailableDynamicSMemPerBlock, cuOccupancyAvailableDynamicSMemPerBlock);

HOSTWARP_API(cuOccupancyMaxActiveClusters, int* clusters, CUfunction handle,
             const CUlaunchConfig* config) {
  out(clusters) = residentClusters(handle, config);
}

HOSTWARP_API(cudaOccupancyMaxActiveClusters, int* clusters, const void* name,
             const cudaLaunchConfig_t* config) {
  out(clusters) = residentClusters(name, config);
}

HOSTWARP_API(cuOccupancyMaxPotentialClusterSize, int* blocks, CUfunction handle,
             const CUlaunchConfig* config) {
  out(blocks) = largestCluster(handle, config);
}

HOSTWARP_API(cudaOccupancyMaxPotentialClusterSize, int* blocks, const void* name,
             const cudaLaunchConfig_t* config) {
  out(blocks) = largestCluster(name, config);
}

}  // namespace hostwarp::api
