// Breadth-first search, one launch for each level: uneven degrees, gathers and scattered stores.
#include "bench.h"

#if DEVICE_CODE
__global__ void expand(GLOBAL const int* edgeStart, GLOBAL const int* target, GLOBAL int* level,
                       int current, int n) {
  int node = blockIdx.x * blockDim.x + threadIdx.x;
  if (node >= n || level[node] != current) return;
  for (int edge = edgeStart[node]; edge < edgeStart[node + 1]; ++edge) {
    int next = target[edge];
    if (level[next] < 0) level[next] = current + 1;
  }
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(2000, 1'000'000, 10'000'000);
  std::vector<int> starts{0};
  for (int node = 0; node < n; ++node) starts.push_back(starts.back() + 2 + bench.random.below(10));
  const auto targets = bench.random.ints(starts.back(), 0, n);
  std::vector<int> initial(n, -1), queue{0};
  initial[0] = 0;
  std::vector<int> expected = initial;
  for (size_t head = 0; head < queue.size(); ++head)
    for (int edge = starts[queue[head]]; edge < starts[queue[head] + 1]; ++edge)
      if (expected[targets[edge]] < 0) {
        expected[targets[edge]] = expected[queue[head]] + 1;
        queue.push_back(targets[edge]);
      }
  auto edgeStart = bench.input(starts), target = bench.input(targets), level = bench.inout(initial);

  bench.time([&] {
    for (int current = 0; current < expected[queue.back()]; ++current)
      LAUNCH(expand, ceilDiv(n, 256), 256, edgeStart, target, level, current, n);
  });
  bench.check(level, [&](size_t i) { return expected[i]; });
}
#endif
