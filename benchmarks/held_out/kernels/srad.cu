// Speckle-reducing diffusion of an image, with each pixel's neighbours named by index tables.
#include "bench.h"

__host__ __device__ float diffusion(GLOBAL const float* image, GLOBAL const int* before,
                                    GLOBAL const int* after, int i, int n) {
  int row = i % n, column = i / n;
  float own = image[i];
  float north = image[before[row] + n * column] - own, south = image[after[row] + n * column] - own;
  float west = image[row + n * before[column]] - own, east = image[row + n * after[column]] - own;
  float gradient = (north * north + south * south + west * west + east * east) / (own * own);
  float laplacian = (north + south + west + east) / own;
  float spread = 1 + 0.25 * laplacian;
  float speckle = (0.5 * gradient - 1.0 / 16 * laplacian * laplacian) / (spread * spread);
  float c = 1.0 / (1.0 + (speckle - 0.05f) / 0.0525f);
  if (c < 0)
    c = 0;
  else if (c > 1)
    c = 1;
  return c;
}

__host__ __device__ float smoothed(GLOBAL const float* image, GLOBAL const float* c,
                                   GLOBAL const int* before, GLOBAL const int* after, int i,
                                   int n) {
  int row = i % n, column = i / n, south = after[row] + n * column, east = row + n * after[column];
  float own = image[i];
  float flow =
      c[i] * (image[before[row] + n * column] + image[row + n * before[column]] - 2 * own) +
      c[south] * (image[south] - own) + c[east] * (image[east] - own);
  return own + 0.125 * flow;
}

#if DEVICE_CODE
__global__ void measure(GLOBAL const float* image, GLOBAL float* c, GLOBAL const int* before,
                        GLOBAL const int* after, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * n) c[i] = diffusion(image, before, after, i, n);
}

__global__ void diffuse(GLOBAL const float* image, GLOBAL const float* c, GLOBAL float* out,
                        GLOBAL const int* before, GLOBAL const int* after, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * n) out[i] = smoothed(image, c, before, after, i, n);
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(30, 502, 1600), passes = 40;
  const auto pixels = bench.random.floats(n * n, 1, 2.7f);
  std::vector<int> lower(n), higher(n);
  for (int i = 0; i < n; ++i) lower[i] = std::max(i - 1, 0), higher[i] = std::min(i + 1, n - 1);
  auto before = bench.input(lower), after = bench.input(higher);
  auto image = bench.input(pixels), c = bench.output<float>(n * n),
       out = bench.output<float>(n * n);

  bench.time([&] {
    for (int pass = 0; pass < passes; ++pass) {
      LAUNCH(measure, ceilDiv(n * n, 512), 512, image, c, before, after, n);
      LAUNCH(diffuse, ceilDiv(n * n, 512), 512, image, c, out, before, after, n);
    }
  });
  std::vector<float> cs(n * n);
  for (int i = 0; i < n * n; ++i)
    cs[i] = diffusion(pixels.data(), lower.data(), higher.data(), i, n);
  bench.check(out,
              [&](size_t i) {
                return smoothed(pixels.data(), cs.data(), lower.data(), higher.data(), i, n);
              },
              {1e-5});
}
#endif
