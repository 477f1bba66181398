// Every CUDA call returns a status, and the samples stop at the first that is not success.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call) checkStatus(call, #call)

[[noreturn]] inline void fail(const char* call, const char* error) {
  std::fprintf(stderr, "%s failed: %s\n", call, error);
  std::exit(EXIT_FAILURE);
}

inline void checkStatus(cudaError_t status, const char* call) {
  if (status != cudaSuccess) fail(call, cudaGetErrorString(status));
}

inline void checkStatus(CUresult status, const char* call) {
  if (status == CUDA_SUCCESS) return;
  const char* error = "unknown error";
  cuGetErrorString(status, &error);
  fail(call, error);
}
