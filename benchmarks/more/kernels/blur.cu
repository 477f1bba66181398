// A 5 x 5 box blur of an RGB image of bytes, with coordinates clamped at its borders.
#include "bench.h"

#if DEVICE_CODE
__global__ void blur(GLOBAL const unsigned char* in, GLOBAL unsigned char* out, int width,
                     int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  for (int channel = 0; channel < 3; ++channel) {
    int sum = 0;
    for (int dy = -2; dy <= 2; ++dy)
      for (int dx = -2; dx <= 2; ++dx) {
        int column = min(max(x + dx, 0), width - 1), row = min(max(y + dy, 0), height - 1);
        sum += in[(row * width + column) * 3 + channel];
      }
    out[(y * width + x) * 3 + channel] = sum / 25;
  }
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int width = bench.pick(50, 1500, 4700), height = bench.pick(40, 1000, 3200);
  std::vector<unsigned char> pixels(width * height * 3);
  for (auto& pixel : pixels) pixel = bench.random.below(256);
  auto in = bench.input(pixels);
  auto out = bench.output<unsigned char>(pixels.size());

  bench.time([&] {
    LAUNCH(blur, dim3(ceilDiv(width, 16), ceilDiv(height, 16)), dim3(16, 16), in, out, width,
           height);
  });
  const auto expected = [&](int i) {
    int sum = 0;
    for (int dy = -2; dy <= 2; ++dy)
      for (int dx = -2; dx <= 2; ++dx)
        sum += pixels[(std::clamp(i / 3 / width + dy, 0, height - 1) * width +
                       std::clamp(i / 3 % width + dx, 0, width - 1)) *
                          3 +
                      i % 3];
    return sum / 25;
  };
  bench.check(out, expected, {0, 37});
}
#endif
