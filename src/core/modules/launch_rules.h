// What a kernel's launches must keep to: the device's limits, its own bounds, and its attributes.
#pragma once

#include <cuda.h>
#include <driver_types.h>

#include <optional>

#include "abi/kernel.h"
#include "core/modules/occupancy.h"
#include "image/program.h"

namespace hostwarp::core {

struct LaunchShape {
  abi::Dim3 grid, block;
  std::optional<abi::Dim3> cluster;
  uint64_t dynamicSharedBytes = 0;
  bool cooperative = false;

  // Checks only the device's limits, not those of a kernel.
  bool fitsDevice() const;
  // The shape that the device really runs, given the kernel's bounds. Graphs keep the original.
  LaunchShape asRun(const image::LaunchBounds& bounds) const;
};

class LaunchRules {
 public:
  // `kernel` belongs to `program`, which must outlive the rules.
  LaunchRules(const image::Program& program, const image::KernelDescription& kernel,
              uint64_t constantBytes);

  int attribute(CUfunction_attribute which) const;
  cudaFuncAttributes attributes() const;
  void setAttribute(CUfunction_attribute which, int value);
  // The older way to ask for a carve-out: for the kernel, and for its context.
  void preferCache(CUfunc_cache preference) { cachePreference_ = preference; }
  void preferCacheByDefault(CUfunc_cache preference);

  // Fails as the driver would, or returns the shape with the cluster that the kernel requires.
  LaunchShape check(LaunchShape shape, int multiprocessors) const;

  // The occupancy that the API reports. An estimated register count may lower it, but not to 0.
  int blocksPerMultiprocessor(uint64_t threads, uint64_t dynamicSharedBytes) const;
  // How many blocks of a launch run at once. Ignores estimated registers, so it is never less than
  // on a GPU.
  uint64_t residentBlocks(const LaunchShape& shape, int multiprocessors) const;
  uint64_t dynamicSharedBytesFor(int blocks, int threads) const;
  int residentClusters(const LaunchShape& shape, int multiprocessors) const;
  unsigned largestCluster() const;

  // The shape's cluster, or the one that the kernel requires.
  std::optional<abi::Dim3> clusterOf(const LaunchShape& shape) const;

 private:
  void setClusterExtent(abi::u32& extent, int value);
  BlockNeeds needsOf(uint64_t threads, uint64_t dynamicSharedBytes) const;

  const image::Program* program_;
  const image::KernelDescription* kernel_;
  uint64_t constantBytes_;
  int maxDynamicSharedBytes_;
  int carveout_ = CU_SHAREDMEM_CARVEOUT_DEFAULT;
  CUfunc_cache cachePreference_ = CU_FUNC_CACHE_PREFER_NONE;
  int clusterPolicy_ = CU_CLUSTER_SCHEDULING_POLICY_DEFAULT;
  bool allowsLargeClusters_ = false;
  abi::Dim3 requiredCluster_;  // All 0 if there is none.
};

}  // namespace hostwarp::core
