// Maxwell's equations on a plane, in double: three small kernels for each of many time steps.
#include "bench.h"

#if DEVICE_CODE
__global__ void stepEy(GLOBAL double* ey, GLOBAL const double* hz, int n, int time) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n) {
    if (i == 0)
      ey[j] = time;
    else
      ey[i * n + j] -= 0.5 * (hz[i * n + j] - hz[(i - 1) * n + j]);
  }
}

__global__ void stepEx(GLOBAL double* ex, GLOBAL const double* hz, int n) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n && j < n && j > 0) ex[i * n + j] -= 0.5 * (hz[i * n + j] - hz[i * n + j - 1]);
}

__global__ void stepHz(GLOBAL const double* ex, GLOBAL const double* ey, GLOBAL double* hz, int n) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < n - 1 && j < n - 1)
    hz[i * n + j] -=
        0.7 * (ex[i * n + j + 1] - ex[i * n + j] + ey[(i + 1) * n + j] - ey[i * n + j]);
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(40, 700, 2200), steps = bench.pick(3, 80, 80);
  const auto start = bench.random.numbers<double>(n * n, -9, 9);
  auto ex = bench.inout(start), ey = bench.inout(start), hz = bench.inout(start);

  const dim3 grid(ceilDiv(n, 32), ceilDiv(n, 8)), block(32, 8);
  bench.time([&] {
    for (int time = 0; time < steps; ++time) {
      LAUNCH(stepEy, grid, block, ey, hz, n, time);
      LAUNCH(stepEx, grid, block, ex, hz, n);
      LAUNCH(stepHz, grid, block, ex, ey, hz, n);
    }
  });
  auto x = start, y = start, z = start;
  for (int time = 0; time < steps; ++time) {
    for (int at = 0; at < n * n; ++at) {
      y[at] = at < n ? time : y[at] - 0.5 * (z[at] - z[at - n]);
      if (at % n) x[at] -= 0.5 * (z[at] - z[at - 1]);
    }
    for (int at = 0; at < n * n - n; ++at)
      if (at % n < n - 1) z[at] -= 0.7 * (x[at + 1] - x[at] + y[at + n] - y[at]);
  }
  bench.check(hz, [&](size_t i) { return z[i]; }, {1e-9});
}
#endif
