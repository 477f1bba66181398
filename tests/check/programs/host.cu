// The host's own mistakes: its accesses, its copies and its launches.
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "scenario.h"

constexpr int kCount = 64, kBytes = kCount * sizeof(int);
volatile int sink;

template <class T = int>
T* pinned(size_t count) {
  T* pointer = nullptr;
  cudaMallocHost(&pointer, count * sizeof(T));
  std::memset(pointer, 0, count * sizeof(T));
  return pointer;
}

int* managed(size_t count) {
  int* pointer = nullptr;
  cudaMallocManaged(&pointer, count * sizeof(int));
  std::memset(pointer, 0, count * sizeof(int));
  return pointer;
}

SCENARIO(download_read_early, "host-race") {
  int *values = zeros(kCount), *results = pinned(kCount);
  const cudaStream_t stream = newStream();
  cudaMemcpyAsync(results, values, kBytes, cudaMemcpyDefault, stream);  // <- download_read_early
  cudaStreamSynchronize(faulty ? newStream() : stream);
  sink = results[kCount - 1];  // <- download_read_early
}

SCENARIO(upload_reused_early, "host-race") {
  int *values = zeros(1 << 16), *staging = pinned(1 << 16);
  cudaMemcpyAsync(values, staging, sizeof(int) << 16, cudaMemcpyHostToDevice);
  sink = staging[7];
  if (!faulty) cudaDeviceSynchronize();
  std::memset(staging, 1, sizeof(int) << 16);  // <- upload_reused_early
}

SCENARIO(other_half_of_page, "host-race") {
  int *values = zeros(kCount), *results = pinned(2 * kCount);
  const cudaStream_t first = newStream(), second = newStream();
  cudaMemcpyAsync(results, values, kBytes, cudaMemcpyDeviceToHost, first);
  cudaMemcpyAsync(results + kCount, values, kBytes, cudaMemcpyDeviceToHost, second);
  cudaStreamSynchronize(first);
  for (int i = 0; i < kCount + faulty; ++i) sink = results[i];  // <- other_half_of_page
}

SCENARIO(file_into_other_half, "host-race") {
  constexpr int kHalf = 10000;
  char *values = zeros<char>(kHalf), *staging = pinned<char>(2 * kHalf);
  int ends[2];
  if (pipe(ends) != 0 || write(ends[1], staging, kHalf) != kHalf) std::abort();
  cudaMemcpyAsync(values, staging, kHalf, cudaMemcpyHostToDevice);
  if (read(ends[0], staging + kHalf, kHalf) != kHalf) std::abort();
  if (faulty) staging[0] = 1;
}

__global__ void twice(const int* in, int* out) {
  const int value = in[threadIdx.x];  // <- managed_input
  out[threadIdx.x] = 2 * value;       // <- managed_result managed_in_graph
}

SCENARIO(managed_result, "host-race") {
  int *in = managed(kCount), *out = managed(kCount);
  twice<<<1, kCount>>>(in, out);
  sink = in[3];
  if (!faulty) cudaDeviceSynchronize();
  sink = out[3];  // <- managed_result
}

SCENARIO(managed_input, "host-race") {
  int* in = managed(2 * kCount);
  twice<<<1, kCount>>>(in, zeros(kCount));
  in[kCount - faulty] = 1;  // <- managed_input
}

SCENARIO(managed_in_graph, "host-race") {
  int *in = zeros(kCount), *out = managed(kCount);
  const cudaStream_t stream = newStream();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  twice<<<1, kCount, 0, stream>>>(in, out);
  launchCapture(stream);
  if (!faulty) cudaStreamSynchronize(stream);
  sink = out[0];
}

__managed__ int total;

__global__ void addUp() {
  atomicAdd(&total, threadIdx.x);  // <- managed_sum
}

SCENARIO(managed_sum, "host-race") {
  addUp<<<2, kCount>>>();
  if (!faulty) cudaDeviceSynchronize();
  sink = total;
}

SCENARIO(callback_tells_host, "host-race") {
  static std::atomic<int> seen = -1;
  int *in = zeros(kCount), *out = managed(kCount);
  const cudaStream_t stream = newStream();
  twice<<<1, kCount, 0, stream>>>(in, out);
  cudaLaunchHostFunc(
      faulty ? newStream() : stream, [](void* data) { seen = *static_cast<int*>(data); }, out);
  while (seen < 0) continue;
  sink = out[1];
}

__global__ void answer(volatile int* flag, int* reply) {
  *reply = 42;
  __threadfence_system();
  if (flag) *flag = 1;
}

SCENARIO(kernel_tells_host, "host-race") {
  volatile int* flag = pinned(1);
  int* reply = pinned(1);
  answer<<<1, 1>>>(faulty ? nullptr : flag, reply);
  while (!faulty && !*flag) continue;
  sink = *reply;
}

__global__ void overwriteWhenTold(volatile int* flag, int* values) {
  while (!*flag) continue;
  values[threadIdx.x] = 1;  // <- host_tells_kernel
}

SCENARIO(host_tells_kernel, "stream-race") {
  volatile int* flag = pinned(1);
  int *values = zeros(kCount), *copy = pinned(kCount);
  const cudaStream_t resident = newStream(), copier = newStream();
  overwriteWhenTold<<<1, kCount, 0, resident>>>(flag, values);
  cudaMemcpyAsync(copy, values, kBytes, cudaMemcpyDeviceToHost, copier);
  if (!faulty) cudaStreamSynchronize(copier);
  *flag = 1;
  cudaStreamSynchronize(resident);
}

SCENARIO(shifted_in_place, "overlap") {
  int* values = zeros(2 * kCount);
  cudaMemcpy(values + kCount - faulty, values, kBytes, cudaMemcpyDefault);  // <- shifted_in_place
}

SCENARIO(columns_side_by_side, "overlap") {
  char* rows = zeros<char>(16 * 9);
  cudaMemcpy2D(rows + 8 + faulty, 16, rows, 16, 8, 8, cudaMemcpyDeviceToDevice);
}

SCENARIO(error_never_read, "unread-error") {
  int* values = zeros(2048);
  twice<<<1, 2048>>>(values, values);  // <- error_never_read
  twice<<<1, kCount>>>(values, values);
  if (!faulty) cudaGetLastError();
}
