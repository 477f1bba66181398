// Option prices on a binomial tree, a block for each: threads keep strips and trade their ends.
#include "bench.h"

#define THREADS 128
#define STRIP 8
#define STEPS (THREADS * STRIP)

__host__ __device__ float payoff(float spot, float move, int leaf) {
  return fmaxf(spot * expf(move * (2.0f * leaf - STEPS)) - 1.0f, 0.0f);
}

#if DEVICE_CODE
__global__ void price(GLOBAL const float* spots, GLOBAL float* prices, float move, float up,
                      float down) {
  __shared__ float ends[THREADS + 1];
  int t = threadIdx.x;
  float value[STRIP + 1];
  for (int i = 0; i < STRIP; ++i) value[i] = payoff(spots[blockIdx.x], move, t * STRIP + i);
  if (t == 0) ends[THREADS] = payoff(spots[blockIdx.x], move, STEPS);
  for (int step = STEPS; step > 0; --step) {
    ends[t] = value[0];
    __syncthreads();
    value[STRIP] = ends[t + 1];
    __syncthreads();
    if (step > t * STRIP)
      for (int i = 0; i < STRIP; ++i) value[i] = up * value[i + 1] + down * value[i];
  }
  if (t == 0) prices[blockIdx.x] = value[0];
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(2, 512, 5120);
  const float move = 0.01f, up = 0.4975f, down = 0.5024f;
  const auto quotes = bench.random.floats(n, 0.8f, 1.5f);
  auto spots = bench.input(quotes), prices = bench.output<float>(n);

  bench.time([&] { LAUNCH(price, n, THREADS, spots, prices, move, up, down); });
  const auto root = [&](size_t option) {
    std::vector<double> value(STEPS + 1);
    for (int leaf = 0; leaf <= STEPS; ++leaf) value[leaf] = payoff(quotes[option], move, leaf);
    for (int step = STEPS; step > 0; --step)
      for (int i = 0; i < step; ++i) value[i] = up * value[i + 1] + down * value[i];
    return value[0];
  };
  bench.check(prices, root, {1e-4, 37});
}
#endif
