// What a kernel's launches must keep to: the device's limits, its own bounds, and its attributes.
#pragma once

#include <cuda.h>
#include <driver_types.h>

#include <optional>

#include "abi/kernel.h"
#include "image/description.h"

namespace hostwarp::core {

struct LaunchShape {
  abi::Dim3 grid, block;
  std::optional<abi::Dim3> cluster;
  uint64_t dynamicSharedBytes = 0;
  bool cooperative = false;
  std::optional<int> carveout;  // In place of the kernel's own preference.

  // Whatever the kernel.
  bool fitsDevice() const;
  // What the device runs when a kernel is launched so. Graphs keep the shape as it was given.
  LaunchShape asRun(const image::LaunchBounds& bounds) const;
};

class LaunchRules {
 public:
  LaunchRules(const image::Kernel& kernel, uint64_t constantBytes);

  int attribute(CUfunction_attribute which) const;
  cudaFuncAttributes attributes() const;
  void setAttribute(CUfunction_attribute which, int value);

  // Fails as the driver would, or returns the shape with the cluster that the kernel requires.
  LaunchShape check(LaunchShape shape, int multiprocessors) const;

  // Occupancy, by the GPU's arithmetic. So many blocks really can be resident at once.
  int blocksPerMultiprocessor(uint64_t threads, uint64_t dynamicSharedBytes) const;
  // How many blocks of a launch run at once. It never goes by an estimate, so a GPU has no more.
  uint64_t residentBlocks(const LaunchShape& shape, int multiprocessors) const;
  uint64_t dynamicSharedBytesFor(int blocks, int threads) const;
  int residentClusters(const LaunchShape& shape, int multiprocessors) const;
  unsigned largestCluster() const;

  // The shape's cluster, or the one that the kernel requires.
  std::optional<abi::Dim3> clusterOf(const LaunchShape& shape) const;

 private:
  void setClusterExtent(abi::u32& extent, int value);

  const image::Kernel* kernel_;
  uint64_t constantBytes_;
  int maxDynamicSharedBytes_;
  int carveout_ = CU_SHAREDMEM_CARVEOUT_DEFAULT;
  int clusterPolicy_ = CU_CLUSTER_SCHEDULING_POLICY_DEFAULT;
  bool allowsLargeClusters_ = false;
  abi::Dim3 requiredCluster_;  // All 0 if there is none.
};

}  // namespace hostwarp::core
