// A bilateral filter: a window that is mirrored at the edges, with an exponential for each weight.
#include "bench.h"

#define RADIUS 3

__host__ __device__ float filtered(GLOBAL const float* image, int x, int y, int width, int height,
                                   float range, float spread) {
  float centre = image[y * width + x], sum = 0.0f, total = 0.0f;
  for (int dy = -RADIUS; dy <= RADIUS; ++dy)
    for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
      int u = x + dx, v = y + dy;
      if (u < 0) u = -u;
      if (v < 0) v = -v;
      if (u >= width) u = 2 * width - 2 - u;
      if (v >= height) v = 2 * height - 2 - v;
      float other = image[v * width + u], step = other - centre;
      float weight = expf(-step * step / (2.0f * range) - (dx * dx + dy * dy) / (2.0f * spread));
      sum += weight * other;
      total += weight;
    }
  return sum / total;
}

#if DEVICE_CODE
__global__ void bilateral(GLOBAL const float* in, GLOBAL float* out, int width, int height,
                          float range, float spread) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  out[y * width + x] = filtered(in, x, y, width, height, range, spread);
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int width = bench.pick(40, 1920, 6000), height = bench.pick(20, 1080, 3400);
  const auto pixels = bench.random.floats(width * height, 0, 1);
  auto in = bench.input(pixels), out = bench.output<float>(pixels.size());

  const dim3 grid(ceilDiv(width, 16), ceilDiv(height, 16));
  bench.time([&] { LAUNCH(bilateral, grid, dim3(16, 16), in, out, width, height, 0.1f, 4.0f); });
  const auto pixel = [&](size_t i) {
    return filtered(pixels.data(), i % width, i / width, width, height, 0.1f, 4.0f);
  };
  bench.check(out, pixel, {1e-5, 97});
}
#endif
