// Causal attention's softmax in one pass: each lane keeps a maximum and rescales its sum as it
// goes.
#include "bench.h"

#if DEVICE_CODE
__global__ void attend(GLOBAL const float* in, GLOBAL float* out, float scale, int length) {
  int lane = threadIdx.x % 32, row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  int own = row % length;
  GLOBAL const float* x = in + (size_t)row * length;
  float peak = -1e30f, sum = 0.0f;
  for (int i = lane; i <= own; i += 32) {
    float before = peak;
    peak = fmaxf(peak, x[i]);
    sum = sum * expf(scale * (before - peak)) + expf(scale * (x[i] - peak));
  }
  float highest = peak;
  for (int bit = 16; bit > 0; bit /= 2)
    highest = fmaxf(highest, __shfl_xor_sync(0xffffffff, highest, bit));
  sum *= expf(scale * (peak - highest));
  for (int bit = 16; bit > 0; bit /= 2) sum += __shfl_xor_sync(0xffffffff, sum, bit);
  for (int i = lane; i <= own; i += 32)
    out[(size_t)row * length + i] = expf(scale * (x[i] - highest)) / sum;
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int length = bench.pick(64, 512, 512), rows = length * bench.pick(1, 96, 960);
  const auto scores = bench.random.floats(rows * length, -16, 16);
  auto in = bench.input(scores), out = bench.output<float>(scores.size(), 0);

  bench.time([&] { LAUNCH(attend, rows / 8, 256, in, out, 0.125f, length); });
  const auto weight = [&](size_t i) {
    const size_t row = i / length, own = row % length;
    double sum = 0;
    for (size_t j = 0; j <= own; ++j) sum += std::exp(0.125 * scores[row * length + j]);
    return i % length <= own ? std::exp(0.125 * scores[i]) / sum : 0;
  };
  bench.check(out, weight, {1e-6, 997});
}
#endif
