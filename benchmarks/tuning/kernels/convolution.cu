// A convolution layer, a thread for each output: its place comes from dividing one flat index.
#include "bench.h"

__host__ __device__ float outputAt(GLOBAL const float* in, GLOBAL const float* filters, int index,
                                   int side, int channels, int maps, int taps) {
  int x = index % side, y = index / side % side;
  int map = index / (side * side) % maps, image = index / (side * side * maps);
  float sum = 0.0f;
  for (int c = 0; c < channels; ++c)
    for (int p = 0; p < taps; ++p)
      for (int q = 0; q < taps; ++q) {
        int u = x + q - taps / 2, v = y + p - taps / 2;
        if (u >= 0 && u < side && v >= 0 && v < side)
          sum += in[((image * channels + c) * side + v) * side + u] *
                 filters[((map * channels + c) * taps + p) * taps + q];
      }
  return fmaxf(sum, 0.0f);
}

#if DEVICE_CODE
__global__ void convolve(GLOBAL const float* in, GLOBAL const float* filters, GLOBAL float* out,
                         int side, int channels, int maps, int taps, int n) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < n) out[index] = outputAt(in, filters, index, side, channels, maps, taps);
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int images = bench.pick(1, 8, 80), side = bench.pick(6, 56, 56), channels = 16, maps = 32,
            taps = 3;
  const int n = images * maps * side * side;
  const auto pixels = bench.random.floats(images * channels * side * side, -1, 1);
  const auto weights = bench.random.floats(maps * channels * taps * taps, -1, 1);
  auto in = bench.input(pixels), filters = bench.input(weights), out = bench.output<float>(n);

  bench.time([&] {
    LAUNCH(convolve, ceilDiv(n, 256), 256, in, filters, out, side, channels, maps, taps, n);
  });
  const auto output = [&](size_t i) {
    return outputAt(pixels.data(), weights.data(), i, side, channels, maps, taps);
  };
  bench.check(out, output, {1e-4, 37});
}
#endif
