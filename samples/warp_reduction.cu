// Warps: 32 threads that can read each other's registers. They sum an array in three steps.
#include <numeric>
#include <vector>

#include "check.h"

constexpr unsigned kWholeWarp = 0xffffffff;

__device__ int total;

// Each round folds the upper half of the lanes onto the lower. Lane 0 ends with the sum.
__device__ int warpSum(int value) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    value += __shfl_down_sync(kWholeWarp, value, distance);
  return value;
}

__global__ void sum(const int* values, int count) {
  // 1. Each thread sums its share, so that any grid fits any array.
  int mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    mine += values[i];

  // 2. Each warp sums its threads. All 32 must take part, also those that had no element.
  mine = warpSum(mine);

  // 3. The warps run in any order, so they add to the total atomically.
  if (threadIdx.x % warpSize == 0) atomicAdd(&total, mine);
}

int main() {
  constexpr int kCount = 1'000'003;
  std::vector<int> values(kCount);
  for (int i = 0; i < kCount; ++i) values[i] = i % 100;

  int* onDevice = nullptr;
  CHECK(cudaMalloc(&onDevice, kCount * sizeof(int)));
  CHECK(cudaMemcpy(onDevice, values.data(), kCount * sizeof(int), cudaMemcpyHostToDevice));
  sum<<<64, 256>>>(onDevice, kCount);
  CHECK(cudaGetLastError());
  int result = 0;
  CHECK(cudaMemcpyFromSymbol(&result, total, sizeof result));
  CHECK(cudaFree(onDevice));

  const int expected = std::accumulate(values.begin(), values.end(), 0);
  std::printf("the device's sum is %d, and the host's %d\n", result, expected);
  return result == expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
