// Layer normalisation, a warp for each token: the mean and the variance meet through shuffles.
#include "bench.h"

#if DEVICE_CODE
__device__ float warpSum(float value) {
  for (int bit = 16; bit > 0; bit /= 2) value += __shfl_xor_sync(0xffffffff, value, bit);
  return value;
}

__global__ void normalise(GLOBAL const float* __restrict__ in,
                          GLOBAL const float* __restrict__ weight,
                          GLOBAL const float* __restrict__ bias, GLOBAL float* __restrict__ out,
                          GLOBAL float* __restrict__ scales, int channels) {
  int lane = threadIdx.x % 32, token = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  GLOBAL const float* x = in + token * channels;
  float sum = 0.0f;
  for (int c = lane; c < channels; c += 32) sum += x[c];
  float mean = warpSum(sum) / channels, squares = 0.0f;
  for (int c = lane; c < channels; c += 32) squares += (x[c] - mean) * (x[c] - mean);
  float scale = rsqrtf(warpSum(squares) / channels + 1e-5f);
  if (lane == 0) scales[token] = scale;
  for (int c = lane; c < channels; c += 32)
    out[token * channels + c] = (x[c] - mean) * scale * weight[c] + bias[c];
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int tokens = bench.pick(8, 4096, 40'960), channels = 768, passes = 12;
  const auto xs = bench.random.floats(tokens * channels, -2, 3);
  const auto ws = bench.random.floats(channels, 0, 2), bs = bench.random.floats(channels, -1, 1);
  auto in = bench.input(xs), weight = bench.input(ws), bias = bench.input(bs);
  auto out = bench.output<float>(xs.size()), scales = bench.output<float>(tokens);

  bench.time([&] {
    for (int pass = 0; pass < passes; ++pass)
      LAUNCH(normalise, tokens / 8, 256, in, weight, bias, out, scales, channels);
  });
  const auto normalised = [&](size_t i) {
    const size_t c = i % channels;
    double mean = 0, square = 0;
    for (size_t j = i - c; j < i - c + channels; ++j)
      mean += xs[j] / channels, square += xs[j] * xs[j] / channels;
    return (xs[i] - mean) / std::sqrt(square - mean * mean + 1e-5) * ws[c] + bs[c];
  };
  bench.check(out, normalised, {1e-4, 997});
}
#endif
