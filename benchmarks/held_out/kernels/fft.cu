// Batched Fourier transforms of 512 points: Stockham's butterflies through shared memory.
#include "bench.h"

#define STAGES 9
#define POINTS (1 << STAGES)
#define HALF (POINTS / 2)

#if DEVICE_CODE
__global__ void transform(GLOBAL const float* in, GLOBAL float* out) {
  __shared__ float re[2][POINTS], im[2][POINTS];
  int t = threadIdx.x, base = blockIdx.x * 2 * POINTS;
  for (int part = 0; part < 2; ++part) {
    int i = part * HALF + t;
    re[0][i] = in[base + 2 * i];
    im[0][i] = in[base + 2 * i + 1];
  }
  __syncthreads();
  for (int stage = 0; stage < STAGES; ++stage) {
    int from = stage % 2, span = 1 << stage, k = t & (span - 1), to = 2 * t - k;
    float angle = -3.14159265f * k / span, c = cosf(angle), s = sinf(angle);
    float ar = re[from][t], ai = im[from][t], xr = re[from][t + HALF], xi = im[from][t + HALF];
    float br = xr * c - xi * s, bi = xr * s + xi * c;
    re[1 - from][to] = ar + br;
    im[1 - from][to] = ai + bi;
    re[1 - from][to + span] = ar - br;
    im[1 - from][to + span] = ai - bi;
    __syncthreads();
  }
  for (int part = 0; part < 2; ++part) {
    int i = part * HALF + t;
    out[base + 2 * i] = re[STAGES % 2][i];
    out[base + 2 * i + 1] = im[STAGES % 2][i];
  }
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int batches = bench.pick(1, 8000, 80'000);
  const auto signal = bench.random.floats(batches * 2 * POINTS, -1, 1);
  auto in = bench.input(signal), out = bench.output<float>(signal.size());

  bench.time([&] { LAUNCH(transform, batches, HALF, in, out); });
  const auto coefficient = [&](size_t i) {
    const float* x = &signal[i - i % (2 * POINTS)];
    double sum = 0;
    for (int j = 0; j < POINTS; ++j) {
      const double angle = -2 * M_PI * j * (i / 2 % POINTS) / POINTS - i % 2 * M_PI / 2;
      sum += x[2 * j] * std::cos(angle) - x[2 * j + 1] * std::sin(angle);
    }
    return sum;
  };
  bench.check(out, coefficient, {1e-4, 9973});
}
#endif
