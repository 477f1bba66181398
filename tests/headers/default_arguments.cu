// A kernel may leave out the same arguments of the runtime's functions as the host.
#include <cstdio>
#include <cstring>

// The text is "ab", and then room for three copies of it.
__global__ void repeat(char* text) {
  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaMemcpyAsync(text + 2, text, 2, cudaMemcpyDeviceToDevice);
  cudaEventRecord(event);
  cudaMemcpy2DAsync(text + 4, 1, text + 2, 1, 1, 2, cudaMemcpyDeviceToDevice);
  cudaEventRecordWithFlags(event);
  cudaStreamWaitEvent(0, event);

  cudaMemcpy3DParms box = {};
  box.srcPtr = {text + 4, 2, 2, 1};
  box.dstPtr = {text + 6, 2, 2, 1};
  box.extent = {2, 1, 1};
  box.kind = cudaMemcpyDeviceToDevice;
  cudaMemcpy3DAsync(&box);

  cudaMemsetAsync(text + 8, '1', 1);
  cudaMemset2DAsync(text + 9, 1, '2', 1, 1);
  cudaMemset3DAsync(cudaPitchedPtr{text + 10, 1, 1, 1}, '3', cudaExtent{1, 1, 1});
}

int main() {
  char text[12] = "ab", *device = nullptr;
  cudaMalloc(&device, sizeof text);
  cudaMemcpyAsync(device, text, sizeof text, cudaMemcpyHostToDevice);
  repeat<<<1, 1>>>(device);
  cudaMemcpy(text, device, sizeof text, cudaMemcpyDeviceToHost);
  std::printf("%s: %s\n", cudaGetErrorName(cudaGetLastError()), text);
  return std::strcmp(text, "abababab123") != 0;
}
