// AdamW's update of a model's weights: four streams, powers of the step, a root and divisions.
#include "bench.h"

__host__ __device__ void update(GLOBAL float* weight, GLOBAL float* mean, GLOBAL float* variance,
                                float gradient, float beta1, float beta2, int step) {
  float m = beta1 * *mean + (1.0f - beta1) * gradient;
  float v = beta2 * *variance + (1.0f - beta2) * gradient * gradient;
  *mean = m;
  *variance = v;
  m /= 1.0f - powf(beta1, (float)step);
  v /= 1.0f - powf(beta2, (float)step);
  *weight -= 1e-3f * (m / (sqrtf(v) + 1e-8f) + 0.01f * *weight);
}

#if DEVICE_CODE
__global__ void adam(GLOBAL float* weights, GLOBAL float* means, GLOBAL float* variances,
                     GLOBAL const float* gradients, float beta1, float beta2, int step, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  update(weights + i, means + i, variances + i, gradients[i], beta1, beta2, step);
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(1000, 3'000'000, 30'000'000), steps = 8;
  const auto ws = bench.random.floats(n, -1, 1), gs = bench.random.floats(n, -1, 1);
  auto weights = bench.inout(ws), gradients = bench.input(gs);
  auto means = bench.output<float>(n, 0), variances = bench.output<float>(n, 0);

  bench.time([&] {
    for (int step = 1; step <= steps; ++step)
      LAUNCH(adam, ceilDiv(n, 512), 512, weights, means, variances, gradients, 0.9f, 0.999f, step,
             n);
  });
  const auto trained = [&](size_t i) {
    float weight = ws[i], mean = 0, variance = 0;
    for (int step = 1; step <= steps; ++step)
      update(&weight, &mean, &variance, gs[i], 0.9f, 0.999f, step);
    return weight;
  };
  bench.check(weights, trained, {1e-5, 37});
}
#endif
