// Copies and fills that a kernel queues, from a graph. The GPU that we record on drops such fills,
// so the expected bytes are those that CUDA documents. Prints what is wrong.
#include <cuda_runtime.h>

#include <cstdio>
#include <cstring>

// Two slices of two rows of four bytes, three times.
__global__ void transfer(char* bytes) {
  cudaMemsetAsync(bytes, '.', 48, 0);
  cudaMemset3DAsync(cudaPitchedPtr{bytes, 4, 4, 2}, 'a', cudaExtent{3, 1, 2}, 0);
  cudaMemset2DAsync(bytes + 4, 8, 'b', 2, 2, 0);
  cudaMemcpy2DAsync(bytes + 16, 2, bytes, 4, 2, 4, cudaMemcpyDeviceToDevice, 0);
  cudaMemcpy3DParms box = {};
  box.srcPtr = {bytes, 4, 4, 2};
  box.srcPos = {1, 0, 0};
  box.dstPtr = {bytes + 32, 4, 4, 2};
  box.extent = {2, 2, 2};
  box.kind = cudaMemcpyDeviceToDevice;
  cudaMemcpy3DAsync(&box, cudaStreamTailLaunch);
}

int main() {
  char *device = nullptr, result[49] = {};
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaMalloc(&device, 48);
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  transfer<<<1, 1, 0, cudaStreamPerThread>>>(device);
  cudaMemcpyAsync(result, device, 48, cudaMemcpyDeviceToHost, cudaStreamPerThread);
  cudaStreamEndCapture(cudaStreamPerThread, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, 0);
  cudaDeviceSynchronize();
  if (std::strcmp(result, "aaa.bb..aaa.bb..aabbaabb........aa..b...aa..b...") == 0) return 0;
  std::printf("%s: %s\n", cudaGetErrorName(cudaGetLastError()), result);
  return 1;
}
