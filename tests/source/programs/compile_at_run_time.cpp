// Asks NVRTC for machine code, runs it, and prints the int that it stores.
#include <cuda_runtime.h>
#include <nvrtc.h>

#include <cstdio>
#include <string>

int main() {
  const char* source = "extern \"C\" __global__ void answer(int* out) { *out = 42; }";
  const char* target = "-arch=sm_90";
  nvrtcProgram program;
  size_t size = 0;
  nvrtcCreateProgram(&program, source, nullptr, 0, nullptr, nullptr);
  nvrtcCompileProgram(program, 1, &target);
  nvrtcGetCUBINSize(program, &size);
  std::string cubin(size, '\0');
  nvrtcGetCUBIN(program, cubin.data());

  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  int* out = nullptr;
  void* parameters[] = {&out};
  cudaMallocManaged(&out, sizeof *out);
  cudaLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  cudaLibraryGetKernel(&kernel, library, "answer");
  const bool failed = cudaLaunchKernel(kernel, 1, 1, parameters) || cudaDeviceSynchronize();
  printf("%d\n", failed ? -1 : *out);
}
