// The game of life on a torus: every neighbour's coordinates pass through a remainder.
#include "bench.h"

#define NEXT_STATE(result, cells)                                                              \
  int around = -cells[y * n + x];                                                              \
  for (int dy = -1; dy <= 1; ++dy)                                                             \
    for (int dx = -1; dx <= 1; ++dx) around += cells[(y + dy + n) % n * n + (x + dx + n) % n]; \
  result = around == 3 || (around == 2 && cells[y * n + x]);

#if DEVICE_CODE
__global__ void generation(GLOBAL const int* in, GLOBAL int* out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  NEXT_STATE(out[y * n + x], in)
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(50, 1000, 3160), steps = 10;
  auto cells = bench.random.ints(n * n, 0, 2);
  const Buffer<int> grids[] = {bench.inout(cells), bench.output<int>(n * n)};

  bench.time([&] {
    for (int step = 0; step < steps; ++step)
      LAUNCH(generation, dim3(ceilDiv(n, 32), ceilDiv(n, 8)), dim3(32, 8), grids[step % 2],
             grids[1 - step % 2], n);
  });
  std::vector<int> next(n * n);
  for (int step = 0; step < steps; ++step, cells.swap(next))
    for (int y = 0; y < n; ++y)
      for (int x = 0; x < n; ++x) {
        NEXT_STATE(next[y * n + x], cells)
      }
  bench.check(grids[steps % 2], [&](size_t i) { return cells[i]; });
}
#endif
