// Streams and events. Work in one stream runs in order, and different streams may overlap. An event
// makes one stream wait for a point in another. Here one stream uploads while another computes.
#include <initializer_list>

#include "check.h"

__global__ void square(int* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] *= values[i];
}

int main() {
  constexpr int kChunks = 8, kChunk = 1 << 16, kCount = kChunks * kChunk, kBlock = 256;
  constexpr size_t kChunkBytes = kChunk * sizeof(int);

  // A copy is only asynchronous if the host's memory is pinned.
  int *onHost = nullptr, *onDevice = nullptr;
  CHECK(cudaMallocHost(&onHost, kChunks * kChunkBytes));
  CHECK(cudaMalloc(&onDevice, kChunks * kChunkBytes));
  for (int i = 0; i < kCount; ++i) onHost[i] = i % 1000;

  cudaStream_t upload, compute;
  cudaEvent_t start, uploaded, done;
  for (cudaStream_t* stream : {&upload, &compute}) CHECK(cudaStreamCreate(stream));
  for (cudaEvent_t* event : {&start, &uploaded, &done}) CHECK(cudaEventCreate(event));

  // Nothing in this loop waits: it only fills the two queues.
  CHECK(cudaEventRecord(start, upload));
  for (int first = 0; first < kCount; first += kChunk) {
    int *host = onHost + first, *device = onDevice + first;
    CHECK(cudaMemcpyAsync(device, host, kChunkBytes, cudaMemcpyHostToDevice, upload));
    CHECK(cudaEventRecord(uploaded, upload));
    CHECK(cudaStreamWaitEvent(compute, uploaded));  // For this recording, not for later ones.
    square<<<kChunk / kBlock, kBlock, 0, compute>>>(device, kChunk);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpyAsync(host, device, kChunkBytes, cudaMemcpyDeviceToHost, compute));
  }
  CHECK(cudaEventRecord(done, compute));

  CHECK(cudaEventSynchronize(done));
  float milliseconds = 0;
  CHECK(cudaEventElapsedTime(&milliseconds, start, done));
  int squared = 0;
  for (int i = 0; i < kCount; ++i) squared += onHost[i] == (i % 1000) * (i % 1000);
  std::printf("%d of %d squared in %.2f ms\n", squared, kCount, milliseconds);

  for (cudaEvent_t event : {start, uploaded, done}) CHECK(cudaEventDestroy(event));
  for (cudaStream_t stream : {upload, compute}) CHECK(cudaStreamDestroy(stream));
  CHECK(cudaFree(onDevice));
  CHECK(cudaFreeHost(onHost));
  return squared == kCount ? EXIT_SUCCESS : EXIT_FAILURE;
}
