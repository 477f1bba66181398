// Runs each of its arguments as a step, in a process of its own. Tests find lines by their tags.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

__device__ __forceinline__ void mark(volatile int* slot) {
  *slot = 7;  // inlined
}

__global__ void classify(volatile int* data, int limit) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;  // entry
  if (i >= limit) return;                               // edge
  if (i % 4 == 0) {                                     // choice
    mark(data + i);                                     // quarter
    __threadfence();
  }
  if (limit < 0x100000) return;
  atomicAdd(const_cast<int*>(data), 1);  // never
}

__global__ void count_down(volatile int* data) {
#pragma unroll 1
  for (int left = threadIdx.x; left > 0; --left) {
    data[threadIdx.x] = left;  // loop
  }
}

__global__ void pick(volatile int* data) {
  switch (threadIdx.x % 4) {
    case 0:
      data[threadIdx.x] = 1;  // first case
      break;
    case 1:
    case 2:
      atomicAdd(const_cast<int*>(data + 100), 1);  // shared case
      break;
    case 3:
      __threadfence();
  }
}

__global__ void stop(volatile int* data) {
  data[0] = 1;  // before fault
  __trap();
}

__global__ void unused(volatile int* data) {
  if (data[0] > 3) {  // unused
    data[1] = data[2];
    __threadfence();
  }
}

int main(int count, char** steps) {
  for (int step = 1; step < count; ++step) {
    if (fork() != 0) {
      wait(nullptr);
      continue;
    }
    const auto is = [&](const char* name) { return std::strcmp(steps[step], name) == 0; };
    int* data;
    cudaMalloc(&data, 4096);
    cudaMemset(data, 0, 4096);
    if (is("classify") || is("killed")) classify<<<4, 64>>>(data, 200);
    if (is("loop")) pick<<<1, 40>>>(data);
    if (is("loop")) count_down<<<1, 40>>>(data);
    if (is("fault")) stop<<<1, 1>>>(data);
    cudaDeviceSynchronize();
    if (is("killed")) raise(SIGKILL);
    _exit(0);
  }
}
