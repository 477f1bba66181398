// The part of helpers_test.cpp that has the other kind of default stream.
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <cuda_runtime.h>

cudaError_t launchWithPerThreadStream(void (*kernel)(int)) {
  return cudaLaunchKernelEx(nullptr, kernel, 1);
}
