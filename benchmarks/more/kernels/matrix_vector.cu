// y = A x with one row for each thread, so neighbouring lanes are a whole row apart.
#include "bench.h"

#if DEVICE_CODE
__global__ void multiply(GLOBAL const float* a, GLOBAL const float* x, GLOBAL float* y, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  float sum = 0.0f;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * x[k];
  y[row] = sum;
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(100, 6000, 19'000);
  const auto as = bench.random.floats(n * n, -1, 1), xs = bench.random.floats(n, -1, 1);
  auto a = bench.input(as), x = bench.input(xs), y = bench.output<float>(n);

  bench.needs(4.0 * n * n);
  bench.time([&] { LAUNCH(multiply, ceilDiv(n, 128), 128, a, x, y, n); });
  const auto dot = [&](size_t row) {
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += double(as[row * n + k]) * xs[k];
    return sum;
  };
  bench.check(y, dot, {1e-3, 37});
}
#endif
