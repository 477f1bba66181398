// A covariance matrix in three kernels. In the last, each thread's loop starts at its own column.
#include "bench.h"

#if DEVICE_CODE
__global__ void average(GLOBAL const float* data, GLOBAL float* mean, int rows, int n) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j >= n) return;
  mean[j] = 0.0f;
  for (int i = 0; i < rows; ++i) mean[j] += data[i * n + j];
  mean[j] /= rows;
}

__global__ void centre(GLOBAL float* data, GLOBAL const float* mean, int rows, int n) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < rows && j < n) data[i * n + j] -= mean[j];
}

__global__ void covary(GLOBAL const float* data, GLOBAL float* out, int rows, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  if (first >= n) return;
  for (int second = first; second < n; ++second) {
    out[first * n + second] = 0.0f;
    for (int i = 0; i < rows; ++i)
      out[first * n + second] += data[i * n + first] * data[i * n + second];
    out[second * n + first] = out[first * n + second];
  }
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(40, 1000, 2200), rows = bench.pick(30, 200, 400);
  const auto samples = bench.random.floats(rows * n, 0, 1);
  auto data = bench.inout(samples), mean = bench.output<float>(n), out = bench.output<float>(n * n);

  bench.time([&] {
    LAUNCH(average, ceilDiv(n, 256), 256, data, mean, rows, n);
    LAUNCH(centre, dim3(ceilDiv(n, 32), ceilDiv(rows, 8)), dim3(32, 8), data, mean, rows, n);
    LAUNCH(covary, ceilDiv(n, 64), 64, data, out, rows, n);
  });
  const auto entry = [&](size_t at) {
    double sumA = 0, sumB = 0, products = 0;
    for (int i = 0; i < rows; ++i) {
      const double a = samples[i * n + at / n], b = samples[i * n + at % n];
      sumA += a, sumB += b, products += a * b;
    }
    return products - sumA * sumB / rows;
  };
  bench.check(out, entry, {1e-4, 97});
}
#endif
