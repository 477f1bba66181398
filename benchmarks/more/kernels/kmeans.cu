// Assigns points, stored as records of 8 features, to their nearest centre, and counts them.
#include "bench.h"

#define FEATURES 8
#define CENTRES 32

#define NEAREST(points, centres)                                                  \
  int nearest = 0, least = 1 << 30;                                               \
  for (int centre = 0; centre < CENTRES; ++centre) {                              \
    int distance = 0;                                                             \
    for (int k = 0; k < features; ++k) {                                          \
      int difference = points[i * features + k] - centres[centre * features + k]; \
      distance += difference * difference;                                        \
    }                                                                             \
    if (distance < least) least = distance, nearest = centre;                     \
  }

#if DEVICE_CODE
__global__ void assign(GLOBAL const int* points, GLOBAL const int* centres, GLOBAL int* counts,
                       int features, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  NEAREST(points, centres)
  atomicAdd(&counts[nearest], 1);
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(1000, 400'000, 4'000'000), features = FEATURES;
  const auto ps = bench.random.ints(n * features, 0, 1000);
  const auto cs = bench.random.ints(CENTRES * features, 0, 1000);
  auto points = bench.input(ps), centres = bench.input(cs), counts = bench.output<int>(CENTRES, 0);

  bench.time([&] { LAUNCH(assign, ceilDiv(n, 256), 256, points, centres, counts, features, n); });
  std::vector<int> expected(CENTRES);
  for (int i = 0; i < n; ++i) {
    NEAREST(ps, cs)
    ++expected[nearest];
  }
  bench.check(counts, [&](size_t centre) { return expected[centre]; });
}
#endif
