// The registers of a kernel bound its blocks, its occupancy and its cooperative launches.
// skip: source
// Without a cubin the count is an estimate, which refuses no launch.
#include "../api_check.h"

// All its sums are live throughout the loop.
template <int Count>
__device__ void mix(float* data, int rounds) {
  if (rounds == 0) return;
  float sums[Count];
#pragma unroll
  for (int i = 0; i < Count; ++i) sums[i] = data[i * blockDim.x + threadIdx.x];
#pragma unroll 1
  while (rounds--) {
#pragma unroll
    for (int i = 0; i < Count; ++i) sums[i] = sums[i] * 0.5f + sums[(i + 3) % Count];
  }
#pragma unroll
  for (int i = 0; i < Count; ++i) data[i * blockDim.x + threadIdx.x] = sums[i];
}

// They need more than they may have, so each gets exactly that many.
__global__ void __maxnreg__(40) with_40(float* data, int rounds) { mix<60>(data, rounds); }
__global__ void __maxnreg__(72) with_72(float* data, int rounds) { mix<90>(data, rounds); }
__global__ void __maxnreg__(168) with_168(float* data, int rounds) { mix<180>(data, rounds); }
__global__ void __launch_bounds__(1024) bounded(float* data, int rounds) { mix<90>(data, rounds); }

void examine(const char* name, void (*kernel)(float*, int)) {
  cudaFuncAttributes attributes;
  MUST(cudaFuncGetAttributes(&attributes, kernel));
  const int most = attributes.maxThreadsPerBlock;
  show(std::string(name) + ", registers and threads", attributes.numRegs, most);

  std::vector<int> fits;
  for (int threads : {32, 96, 160, 256, 416, 800, 1024})
    MUST(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fits.emplace_back(), kernel, threads, 0));
  show("  blocks that fit", fits);
  int grid, block;
  MUST(cudaOccupancyMaxPotentialBlockSize(&grid, &block, kernel));
  show("  best block", block);

  float* data = nullptr;
  int rounds = 0, multiprocessors;
  void* arguments[] = {&data, &rounds};
  MUST(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  show("  largest block", cudaLaunchKernel(kernel, 1, most, arguments));
  show("  one thread more", cudaLaunchKernel(kernel, 1, most + 1, arguments));
  show("  so, but cooperative", cudaLaunchCooperativeKernel(kernel, 1, most + 1, arguments));
  const int resident = fits[3] * multiprocessors;
  show("  resident grid", cudaLaunchCooperativeKernel(kernel, resident, 256, arguments));
  show("  one block more", cudaLaunchCooperativeKernel(kernel, resident + 1, 256, arguments));
  cudaGetLastError();
  MUST(cudaDeviceSynchronize());
}

int main() {
  examine("40", with_40);
  examine("72", with_72);
  examine("168", with_168);
  examine("bounded", bounded);
}
