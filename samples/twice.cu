// The smallest CUDA program: copy an array to the device, double it there, and copy it back.
//
//   hostwarp-cc twice.cu -o twice && ./twice
#include <numeric>
#include <vector>

#include "check.h"

// A kernel runs once in each thread of a grid of blocks. Here each thread takes one element.
__global__ void twice(int* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] *= 2;  // The last block may reach past the end.
}

int main() {
  constexpr int kCount = 100'000, kBlock = 256;
  constexpr size_t kBytes = kCount * sizeof(int);
  std::vector<int> values(kCount);
  std::iota(values.begin(), values.end(), 0);

  // The device has memory of its own, which the host reaches only by copying.
  int* onDevice = nullptr;
  CHECK(cudaMalloc(&onDevice, kBytes));
  CHECK(cudaMemcpy(onDevice, values.data(), kBytes, cudaMemcpyHostToDevice));

  // A launch returns at once. The copy back waits for it.
  twice<<<(kCount + kBlock - 1) / kBlock, kBlock>>>(onDevice, kCount);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(values.data(), onDevice, kBytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(onDevice));

  int doubled = 0;
  for (int i = 0; i < kCount; ++i) doubled += values[i] == 2 * i;
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  std::printf("%d of %d doubled on %s\n", doubled, kCount, device.name);
  return doubled == kCount ? EXIT_SUCCESS : EXIT_FAILURE;
}
