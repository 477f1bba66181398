// Heat on a chip. A block takes several time steps in shared memory, on a tile that shrinks.
#include "bench.h"

#define TILE 16

__host__ __device__ float warmed(float own, float north, float south, float west, float east,
                                 float power) {
  return own + 0.1f * (power + (north + south - 2.0f * own) * 0.9f +
                       (west + east - 2.0f * own) * 1.1f + (80.0f - own) * 0.01f);
}

#if DEVICE_CODE
__global__ void heat(GLOBAL const float* power, GLOBAL const float* in, GLOBAL float* out, int n,
                     int steps) {
  __shared__ float now[TILE][TILE], next[TILE][TILE], source[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y, inner = TILE - 2 * steps;
  int x = blockIdx.x * inner - steps + tx, y = blockIdx.y * inner - steps + ty;
  bool isOnChip = x >= 0 && x < n && y >= 0 && y < n, isComputed = false;
  if (isOnChip) {
    now[ty][tx] = in[y * n + x];
    source[ty][tx] = power[y * n + x];
  }
  __syncthreads();
  int north = y > 0 ? ty - 1 : ty, south = y < n - 1 ? ty + 1 : ty;
  int west = x > 0 ? tx - 1 : tx, east = x < n - 1 ? tx + 1 : tx;
  for (int step = 1; step <= steps; ++step) {
    isComputed = isOnChip && tx >= step && tx < TILE - step && ty >= step && ty < TILE - step;
    if (isComputed)
      next[ty][tx] = warmed(now[ty][tx], now[north][tx], now[south][tx], now[ty][west],
                            now[ty][east], source[ty][tx]);
    __syncthreads();
    if (step == steps) break;
    if (isComputed) now[ty][tx] = next[ty][tx];
    __syncthreads();
  }
  if (isComputed) out[y * n + x] = next[ty][tx];
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(30, 1024, 3200), steps = 2, pairs = 8;
  const auto watts = bench.random.floats(n * n, 0, 1), start = bench.random.floats(n * n, 60, 90);
  auto power = bench.input(watts), even = bench.inout(start), odd = bench.output<float>(n * n);

  const int tiles = ceilDiv(n, TILE - 2 * steps);
  bench.time([&] {
    for (int pair = 0; pair < pairs; ++pair) {
      LAUNCH(heat, dim3(tiles, tiles), dim3(TILE, TILE), power, even, odd, n, steps);
      LAUNCH(heat, dim3(tiles, tiles), dim3(TILE, TILE), power, odd, even, n, steps);
    }
  });
  auto now = start, next = start;
  for (int step = 0; step < 2 * pairs * steps; ++step, now.swap(next))
    for (int y = 0, i = 0; y < n; ++y)
      for (int x = 0; x < n; ++x, ++i)
        next[i] = warmed(now[i], now[y ? i - n : i], now[y < n - 1 ? i + n : i], now[x ? i - 1 : i],
                         now[x < n - 1 ? i + 1 : i], watts[i]);
  bench.check(even, [&](size_t i) { return now[i]; }, {1e-5});
}
#endif
