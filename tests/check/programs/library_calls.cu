// Calls of a replacement library. They all reach the checker in one way, so cuBLAS stands for all.
#include <cublas_v2.h>

#include <vector>

#include "scenario.h"

constexpr int kOrder = 8, kCount = kOrder * kOrder;
const float kOne = 1, kZero = 0;

cublasHandle_t blasIn(cudaStream_t stream) {
  cublasHandle_t blas = nullptr;
  cublasCreate(&blas);
  cublasSetStream(blas, stream);
  return blas;
}

__global__ void addOne(float* values) {
  values[threadIdx.x] += 1;  // <- other_stream graph_branches
}

SCENARIO(leading_dimension, "out-of-bounds") {
  float *a = zeros<float>(kCount), *x = zeros<float>(kOrder), *y = zeros<float>(kOrder);
  const auto blas = blasIn(nullptr);
  const int n = kOrder, lda = n + faulty;
  cublasSgemv(blas, CUBLAS_OP_N, n, n, &kOne, a, lda, x, 1, &kOne, y, 1);  // <- leading_dimension
}

SCENARIO(host_pointer, "out-of-bounds") {
  std::vector<float> host(kCount);
  float* x = faulty ? host.data() : zeros<float>(kCount);
  cublasSscal(blasIn(nullptr), kCount, &kOne, x, 1);  // <- host_pointer
  cudaDeviceSynchronize();
}

SCENARIO(freed_in_stream, "use-after-free") {
  const cudaStream_t stream = newStream();
  float* x = nullptr;
  cudaMallocAsync(&x, kCount * sizeof *x, stream);
  cudaMemsetAsync(x, 0, kCount * sizeof *x, stream);
  if (faulty) cudaFreeAsync(x, stream);
  cublasSscal(blasIn(stream), kCount, &kOne, x, 1);  // <- freed_in_stream
  if (!faulty) cudaFreeAsync(x, stream);
}

// With a beta of 0 the result is only written, and then counts as set.
SCENARIO(unset_result, "uninitialized") {
  float *a = zeros<float>(kCount), *y = undefined<float>(kOrder);
  const float* beta = faulty ? &kOne : &kZero;
  const auto blas = blasIn(nullptr);
  const int n = kOrder;
  cublasSgemv(blas, CUBLAS_OP_N, n, n, &kOne, a, n, a, 1, beta, y, 1);  // <- unset_result
  addOne<<<1, kOrder>>>(y);
}

SCENARIO(other_triangle, "uninitialized") {
  float *a = undefined<float>(kCount), *x = zeros<float>(kOrder), *y = zeros<float>(kOrder);
  const int n = kOrder;
  for (int column = 0; column < n; ++column)
    cudaMemset(a + column * n, 0, (column + 1) * sizeof *a);
  const auto blas = blasIn(nullptr);
  const auto part = faulty ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
  cublasSsymv(blas, part, n, &kOne, a, n, x, 1, &kOne, y, 1);  // <- other_triangle
}

// Two streams may use the even and the odd elements.
SCENARIO(interleaved, "stream-race") {
  float* x = zeros<float>(kCount);
  cublasSscal(blasIn(newStream()), kOrder, &kOne, x, 2);                     // <- interleaved
  cublasSscal(blasIn(newStream()), kOrder, &kOne, x + (faulty ? 2 : 1), 2);  // <- interleaved
}

SCENARIO(other_stream, "stream-race") {
  float* x = zeros<float>(kCount);
  const cudaStream_t stream = newStream();
  cublasSscal(blasIn(faulty ? newStream() : stream), kCount, &kOne, x, 1);  // <- other_stream
  addOne<<<1, kCount, 0, stream>>>(x);
}

SCENARIO(graph_branches, "stream-race") {
  float* x = zeros<float>(kCount);
  const cudaStream_t stream = newStream(), side = newStream();
  const auto blas = blasIn(faulty ? side : stream);
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaEventRecord(event, stream);
  cudaStreamWaitEvent(side, event);
  cublasSscal(blas, kCount, &kOne, x, 1);  // <- graph_branches
  addOne<<<1, kCount, 0, stream>>>(x);
  cudaEventRecord(event, side);
  cudaStreamWaitEvent(stream, event);
  launchCapture(stream);
}

SCENARIO(host_reads_early, "host-race") {
  float* x = nullptr;
  cudaMallocManaged(&x, kCount * sizeof *x);
  cublasSscal(blasIn(nullptr), kCount, &kOne, x, 1);  // <- host_reads_early
  if (!faulty) cudaDeviceSynchronize();
  if (*static_cast<volatile float*>(x) != 0) std::abort();  // <- host_reads_early
}
