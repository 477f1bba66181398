// After a fault, host functions are dropped, callbacks are told, and not even a reset brings the device back.
// skip: check
// The fault is deliberate, and the checker would end the program at it.
// libs: -lcuda
#include "api_check.h"

__global__ void store(int* out) { *out = 1; }

int main() {
  cudaStream_t stream = new_stream();
  static std::atomic<bool> ran{false};
  static std::atomic<cudaError_t> told{cudaSuccess};
  load_kernels(store);
  Gate gate;
  gate.hold(stream);
  store<<<1, 1, 0, stream>>>(nullptr);
  MUST(cudaLaunchHostFunc(stream, [](void*) { ran = true; }, nullptr));
  MUST(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t status, void*) { told = status; }, nullptr, 0));
  gate.open();
  show("synchronize", cudaDeviceSynchronize());
  eventually([] { return told != cudaSuccess; });
  show("the host function ran", ran.load());
  show("the callback was told", told.load());

  size_t bytes;
  void* pointer;
  cudaPointerAttributes attributes;
  CUcontext context;
  show("destroy the stream", cudaStreamDestroy(stream));
  show("select the device", cudaSetDevice(0));
  show("memory info", cudaMemGetInfo(&bytes, &bytes));
  show("pointer attributes", cudaPointerGetAttributes(&attributes, &bytes));
  show("reset", cudaDeviceReset());
  show("allocate", cudaMalloc(&pointer, 4));
  show("create a context", cuCtxCreate(&context, nullptr, 0, 0));
}
