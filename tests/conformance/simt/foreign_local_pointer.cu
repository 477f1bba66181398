// A local address is the same in every thread, so one from another thread leads to one's own array.
// skip: check
// It is a finding.
#include "../api_check.h"

__global__ void through_memory(int* out, int index) {
  __shared__ int* volatile published;
  int own[4];
  for (int i = 0; i < 4; ++i) own[i] = 1000 * i + threadIdx.x;
  if (threadIdx.x == 37) published = own + index;
  __syncthreads();
  *published += 100;
  __syncthreads();
  out[threadIdx.x] = own[index];
}

__global__ void through_shuffle(int* out, int index) {
  int own[4];
  for (int i = 0; i < 4; ++i) own[i] = 1000 * i + threadIdx.x;
  const auto address = reinterpret_cast<unsigned long long>(own + index);
  out[threadIdx.x] = *reinterpret_cast<volatile int*>(__shfl_sync(~0u, address, 5));
}

int main() {
  int* out;
  MUST(cudaMallocManaged(&out, 96 * sizeof *out));
  for (auto kernel : {through_memory, through_shuffle}) {
    kernel<<<1, 96>>>(out, 2);
    MUST(cudaDeviceSynchronize());
    show("threads 0, 5, 37 and 95", out[0], out[5], out[37], out[95]);
  }
}
