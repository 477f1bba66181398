// Which cluster shapes may be launched, and the arithmetic of occupancy.
#include "api_check.h"

__global__ void any_cluster() {}
__global__ void __cluster_dims__(2, 1, 1) pairs() {}

static void attempt(const char* name, void (*kernel)(), unsigned grid, int cluster) {
  cudaLaunchAttribute attribute = {};
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {unsigned(cluster), 1, 1};
  const cudaLaunchConfig_t config = {grid, 32, 0, 0, &attribute, cluster >= 0 ? 1u : 0u};
  int resident = -1, largest = -1;
  cudaOccupancyMaxActiveClusters(&resident, kernel, &config);
  cudaOccupancyMaxPotentialClusterSize(&largest, kernel, &config);
  show(std::string(name) + ", grid " + as_text(grid) + ", cluster " + as_text(cluster),
       cudaLaunchKernelEx(&config, kernel), resident > 0, largest);
}

int main() {
  attempt("any", any_cluster, 4, -1);
  attempt("any", any_cluster, 3, 3);
  attempt("any", any_cluster, 3, 2);
  attempt("any", any_cluster, 4, 0);
  attempt("any", any_cluster, 16, 16);
  MUST(cudaFuncSetAttribute(any_cluster, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  attempt("any, not portable", any_cluster, 16, 16);
  attempt("pairs", pairs, 4, -1);
  attempt("pairs", pairs, 3, -1);
  attempt("pairs", pairs, 4, 4);
  show("change a compiled cluster", cudaFuncSetAttribute(pairs, cudaFuncAttributeRequiredClusterWidth, 4));
  cudaFuncAttributes attributes;
  MUST(cudaFuncGetAttributes(&attributes, pairs));
  show("its attributes", attributes.clusterDimMustBeSet, attributes.requiredClusterWidth);
  show("synchronize", cudaDeviceSynchronize());

  for (auto [threads, shared] : {std::pair{0, 0}, {97, 0}, {2000, 0}, {32, 7000}, {32, 10000}, {32, 49153}}) {
    int blocks = -1;
    const cudaError_t status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, any_cluster, threads, shared);
    show("blocks of " + as_text(threads) + " threads and " + as_text(shared) + " bytes", status, status ? 0 : blocks);
  }
  for (int blocks : {1, 8, 33}) {
    size_t bytes = 0;
    const cudaError_t status = cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, any_cluster, blocks, 32);
    show("shared memory for " + as_text(blocks) + " blocks", status, status ? 0 : bytes);
  }
  show("launch a host function", cudaLaunchKernel((void*)std::puts, 1, 1, nullptr));
}
