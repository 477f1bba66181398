// The cheapest path down a grid: a block takes several rows at once, on a strip that shrinks.
#include "bench.h"

#define BLOCK 256

#if DEVICE_CODE
__global__ void descend(GLOBAL const int* wall, GLOBAL const int* in, GLOBAL int* out, int columns,
                        int firstRow, int rows) {
  __shared__ int previous[BLOCK], result[BLOCK];
  int t = threadIdx.x, start = (BLOCK - 2 * rows) * blockIdx.x - rows, x = start + t;
  int low = start < 0 ? -start : 0, high = min(BLOCK - 1, columns - 1 - start);
  int west = max(t - 1, low), east = min(t + 1, high);
  bool isValid = t >= low && t <= high, isComputed = false;
  if (isValid) previous[t] = in[x];
  __syncthreads();
  for (int i = 0; i < rows; ++i) {
    isComputed = isValid && t > i && t < BLOCK - i - 1;
    if (isComputed)
      result[t] = min(min(previous[west], previous[t]), previous[east]) +
                  wall[(firstRow + i) * columns + x];
    __syncthreads();
    if (i == rows - 1) break;
    if (isComputed) previous[t] = result[t];
    __syncthreads();
  }
  if (isComputed) out[x] = result[t];
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int columns = bench.pick(500, 100'000, 1'000'000), height = 20,
            rows = bench.pick(2, 16, 16) * height;
  const auto costs = bench.random.ints(rows * columns, 0, 10);
  auto wall = bench.input(costs), even = bench.output<int>(columns, 0),
       odd = bench.output<int>(columns);

  const int blocks = ceilDiv(columns, BLOCK - 2 * height);
  bench.time([&] {
    for (int row = 0; row < rows; row += 2 * height) {
      LAUNCH(descend, blocks, BLOCK, wall, even, odd, columns, row, height);
      LAUNCH(descend, blocks, BLOCK, wall, odd, even, columns, row + height, height);
    }
  });
  std::vector<int> now(columns), next(columns);
  for (int row = 0; row < rows; ++row, now.swap(next))
    for (int x = 0; x < columns; ++x)
      next[x] = std::min({now[std::max(x - 1, 0)], now[x], now[std::min(x + 1, columns - 1)]}) +
                costs[row * columns + x];
  bench.check(even, [&](size_t x) { return now[x]; });
}
#endif
