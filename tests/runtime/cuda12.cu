// The calls whose signatures, structs or answers differ in CUDA 12. Prints what is wrong.
#include <cuda_runtime.h>

#include <cstdio>

__managed__ int total = 1;
__global__ void add(const int* values) { atomicAdd(&total, values[threadIdx.x]); }

static int failures = 0;
#define EXPECT(...) \
  ((__VA_ARGS__) || (std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__), ++failures))

// Shows a write past the end of a struct.
template <class T>
struct Guarded {
  T value;
  long long guard = -1;
};

int main() {
  int version = 0, clockRate = 0;
  EXPECT(cudaRuntimeGetVersion(&version) == cudaSuccess && version / 1000 == 12);

  Guarded<cudaDeviceProp> device;
  EXPECT(cudaGetDeviceProperties(&device.value, 0) == cudaSuccess && device.guard == -1);
  EXPECT(cudaDeviceGetAttribute(&clockRate, cudaDevAttrClockRate, 0) == cudaSuccess);
  EXPECT(device.value.clockRate == clockRate && device.value.major == 9);
  EXPECT(device.value.sharedMemPerBlockOptin == 232448 && device.value.clusterLaunch == 1);

  int* values = nullptr;
  int where = 0;
  const size_t bytes = 4 * sizeof(int);
  Guarded<cudaPointerAttributes> pointer;
  EXPECT(cudaMallocManaged(&values, bytes) == cudaSuccess);
  EXPECT(cudaPointerGetAttributes(&pointer.value, values) == cudaSuccess && pointer.guard == -1);
  EXPECT(pointer.value.type == cudaMemoryTypeManaged);
  EXPECT(cudaMemAdvise(values, bytes, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId) ==
         cudaSuccess);
  cudaMemRangeGetAttribute(&where, sizeof where, cudaMemRangeAttributePreferredLocation, values,
                           bytes);
  EXPECT(where == cudaCpuDeviceId);
  EXPECT(cudaMemPrefetchAsync(values, bytes, 0) == cudaSuccess);
  cudaMemRangeGetAttribute(&where, sizeof where, cudaMemRangeAttributeLastPrefetchLocation, values,
                           bytes);
  EXPECT(where == 0);

  const int source[] = {10, 20, 30, 40};
  EXPECT(cudaMemcpy(values, source, bytes, cudaMemcpyHostToDevice) == cudaSuccess);
  add<<<1, 2000>>>(values);
  EXPECT(cudaGetLastError() == cudaErrorInvalidConfiguration);
  add<<<1, 4, 100000>>>(values);
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
  add<<<1, 4>>>(values);
  EXPECT(cudaThreadSynchronize() == cudaSuccess && total == 101);

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaGraphNode_t last = nullptr, from = nullptr, to = nullptr;
  const cudaGraphNode_t* frontier = nullptr;
  cudaStreamCaptureStatus status;
  cudaGraphNodeParams empty = {cudaGraphNodeTypeEmpty};
  size_t count = 0;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  add<<<1, 4, 0, cudaStreamPerThread>>>(values);
  cudaStreamGetCaptureInfo(cudaStreamPerThread, &status, nullptr, &graph, &frontier, &count);
  EXPECT(count == 1 && cudaGraphAddNode(&last, graph, frontier, count, &empty) == cudaSuccess);
  EXPECT(cudaStreamUpdateCaptureDependencies(cudaStreamPerThread, &last, 1, 1) == cudaSuccess);
  EXPECT(cudaStreamEndCapture(cudaStreamPerThread, &graph) == cudaSuccess);
  EXPECT(cudaGraphGetEdges(graph, &from, &to, &count) == cudaSuccess && to == last);
  EXPECT(cudaGraphRemoveDependencies(graph, &from, &to, 1) == cudaSuccess);
  EXPECT(cudaGraphAddDependencies(graph, &to, &from, 1) == cudaSuccess);
  EXPECT(cudaGraphNodeGetDependencies(from, &to, &count) == cudaSuccess && to == last);
  EXPECT(cudaGraphInstantiate(&executable, graph) == cudaSuccess);
  EXPECT(cudaGraphLaunch(executable, 0) == cudaSuccess);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess && total == 201);
  return failures;
}
