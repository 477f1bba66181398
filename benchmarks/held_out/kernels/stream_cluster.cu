// What each point would save by moving to a candidate centre, as in online clustering.
#include "bench.h"

#if DEVICE_CODE
__global__ void savings(GLOBAL const float* coordinates, GLOBAL const float* weights,
                        GLOBAL const float* costs, GLOBAL float* saved, int candidate,
                        int dimensions, int n) {
  int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= n) return;
  float distance = 0;
  for (int d = 0; d < dimensions; ++d) {
    float difference = coordinates[d * n + point] - coordinates[d * n + candidate];
    distance += difference * difference;
  }
  float cost = distance * weights[point];
  if (cost < costs[point]) saved[point] += costs[point] - cost;
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(1000, 200'000, 2'000'000), dimensions = 64, candidates = 24;
  const auto points = bench.random.floats(n * dimensions, 0, 1);
  const auto ws = bench.random.floats(n, 1, 2), cs = bench.random.floats(n, 10, 20);
  auto coordinates = bench.input(points), weights = bench.input(ws), costs = bench.input(cs);
  auto saved = bench.output<float>(n, 0);

  bench.time([&] {
    for (int candidate = 0; candidate < candidates; ++candidate) {
      LAUNCH(savings, ceilDiv(n, 512), 512, coordinates, weights, costs, saved, candidate,
             dimensions, n);
    }
  });
  const auto expected = [&](size_t point) {
    double sum = 0;
    for (int candidate = 0; candidate < candidates; ++candidate) {
      double distance = 0;
      for (int d = 0; d < dimensions; ++d) {
        const double difference = points[d * n + point] - points[d * n + candidate];
        distance += difference * difference;
      }
      sum += std::max(0.0, cs[point] - distance * ws[point]);
    }
    return sum;
  };
  bench.check(saved, expected, {1e-3, 37});
}
#endif
