// A transposed times A times x, with the sums kept in device memory, as a loop nest ported naively.
#include "bench.h"

#if DEVICE_CODE
__global__ void alongRows(GLOBAL const float* a, GLOBAL const float* x, GLOBAL float* between,
                          int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    between[i] = 0;
    for (int j = 0; j < n; ++j) between[i] += a[i * n + j] * x[j];
  }
}

__global__ void alongColumns(GLOBAL const float* a, GLOBAL const float* between, GLOBAL float* y,
                             int n) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j < n) {
    y[j] = 0;
    for (int i = 0; i < n; ++i) y[j] += a[i * n + j] * between[i];
  }
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(100, 6000, 19'000);
  const auto as = bench.random.floats(n * n, -0.02f, 0.02f), xs = bench.random.floats(n, -1, 1);
  auto a = bench.input(as), x = bench.input(xs);
  auto between = bench.output<float>(n), y = bench.output<float>(n);

  bench.needs(8.0 * n * n);
  bench.time([&] {
    LAUNCH(alongRows, ceilDiv(n, 256), 256, a, x, between, n);
    LAUNCH(alongColumns, ceilDiv(n, 256), 256, a, between, y, n);
  });
  std::vector<double> expected(n);
  for (int i = 0; i < n; ++i) {
    double sum = 0;
    for (int j = 0; j < n; ++j) sum += as[i * n + j] * xs[j];
    for (int j = 0; j < n; ++j) expected[j] += as[i * n + j] * sum;
  }
  bench.check(y, [&](size_t j) { return expected[j]; }, {1e-4});
}
#endif
