// The carve-out decides how many blocks fit, and attributes refuse values that are out of range.
#include <cstdint>

#include "../api_check.h"

__global__ void idle() {}

__global__ void with_tile(int* out) {
  __shared__ int tile[1500];
  tile[threadIdx.x] = 1;
  __syncthreads();
  if (out) *out = tile[5];
}

struct alignas(64) Line {
  int word;
};

__global__ void find_offset(char, const __grid_constant__ Line line, unsigned* offsets) {
  const void* volatile address = &line;
  *offsets |= reinterpret_cast<uintptr_t>(address) % alignof(Line);
}

void show_occupancy(const std::string& label) {
  int plain, with_dynamic, multiprocessors, *none = nullptr;
  MUST(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&plain, with_tile, 64, 0));
  MUST(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&with_dynamic, with_tile, 64, 20000));
  MUST(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  void* arguments[] = {&none};
  const auto launch = [&](int blocks) {
    return cudaLaunchCooperativeKernel(with_tile, blocks, 64, arguments);
  };
  const cudaError_t resident = launch(plain * multiprocessors);
  show(label, plain, with_dynamic, resident, launch(plain * multiprocessors + 1));
}

void carveouts() {
  MUST(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  show_occupancy("device prefers cache");
  MUST(cudaFuncSetCacheConfig(with_tile, cudaFuncCachePreferEqual));
  show_occupancy("kernel prefers neither");
  for (int percent : {0, 4, 20, 45, 100, -1}) {
    MUST(cudaFuncSetAttribute(with_tile, cudaFuncAttributePreferredSharedMemoryCarveout, percent));
    show_occupancy("carve-out " + as_text(percent));
  }
}

void attempt(const std::string& label, cudaLaunchAttributeID id, cudaLaunchAttributeValue value) {
  cudaLaunchAttribute attribute{id};
  attribute.val = value;
  const cudaLaunchConfig_t config{4, 1, 0, nullptr, &attribute, 1};
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphNode_t node;
  const cudaKernelNodeParams parameters{reinterpret_cast<void*>(idle), 4, 1};
  MUST(cudaStreamCreate(&stream));
  MUST(cudaGraphCreate(&graph, 0));
  MUST(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  const cudaError_t launched = cudaLaunchKernelEx(&config, idle);
  show(label + " for a launch, a stream and a node", launched,
       cudaStreamSetAttribute(stream, id, &value),
       cudaGraphKernelNodeSetAttribute(node, id, &value));
  MUST(cudaGraphDestroy(graph));
  MUST(cudaStreamDestroy(stream));
}

void attempt_numbers(const std::string& label, cudaLaunchAttributeID id, std::vector<int> numbers) {
  for (int number : numbers) {
    cudaLaunchAttributeValue value{};
    std::memcpy(&value, &number, sizeof number);
    attempt(label + " " + as_text(number), id, value);
  }
}

void attempt_window(const char* label, size_t bytes, float ratio, cudaAccessProperty miss) {
  cudaLaunchAttributeValue value{};
  value.accessPolicyWindow = {nullptr, bytes, ratio, cudaAccessPropertyPersisting, miss};
  attempt(label, cudaLaunchAttributeAccessPolicyWindow, value);
}

void preferred_clusters() {
  for (unsigned preferred : {0, 2, 3, 4}) {
    cudaLaunchAttribute attributes[] = {{cudaLaunchAttributePreferredClusterDimension},
                                        {cudaLaunchAttributeClusterDimension}};
    attributes[0].val.preferredClusterDim = {preferred, preferred != 0, preferred != 0};
    attributes[1].val.clusterDim = {2, 1, 1};
    const cudaLaunchConfig_t alone{4, 1, 0, nullptr, attributes, 1};
    const cudaLaunchConfig_t with_cluster{4, 1, 0, nullptr, attributes, 2};
    const cudaError_t first = cudaLaunchKernelEx(&alone, idle);
    show("preferred cluster " + as_text(preferred), first, cudaLaunchKernelEx(&with_cluster, idle));
  }
}

int main() {
  carveouts();
  attempt_numbers("carve-out", cudaLaunchAttributePreferredSharedMemoryCarveout, {-1, 100, 101});
  attempt_numbers("domain", cudaLaunchAttributeMemSyncDomain, {1, 2});
  attempt_numbers("domain map", cudaLaunchAttributeMemSyncDomainMap, {0x303, 0x004, 0x400});
  attempt_numbers("cluster policy", cudaLaunchAttributeClusterSchedulingPolicyPreference, {2, 3});
  attempt_numbers("waiting policy", cudaLaunchAttributeSynchronizationPolicy, {0, 4, 5});
  attempt_window("sound window", 4096, 1, cudaAccessPropertyStreaming);
  attempt_window("huge window", size_t{1} << 31, 1, cudaAccessPropertyStreaming);
  attempt_window("ratio above 1", 4096, 1.5f, cudaAccessPropertyStreaming);
  attempt_window("persisting misses", 4096, 1, cudaAccessPropertyPersisting);
  preferred_clusters();
  cudaGetLastError();

  unsigned* offsets;
  MUST(cudaMallocManaged(&offsets, sizeof *offsets));
  *offsets = 0;
  for (int launch = 0; launch < 20; ++launch) find_offset<<<1, 1>>>(0, {}, offsets);
  MUST(cudaDeviceSynchronize());
  show("offset of an aligned parameter", *offsets);
}
