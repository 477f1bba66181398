// Breadth-first search with a queue: threads claim nodes by compare-and-swap, and append them.
#include "bench.h"

#if DEVICE_CODE
__global__ void visit(GLOBAL const int* edgeStart, GLOBAL const int* target, GLOBAL int* level,
                      GLOBAL int* queue, GLOBAL int* tail, int head, int count, int depth) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  int node = queue[head + i];
  for (int edge = edgeStart[node]; edge < edgeStart[node + 1]; ++edge) {
    int next = target[edge];
    if (level[next] < 0 && atomicCAS(&level[next], -1, depth) == -1)
      queue[atomicAdd(tail, 1)] = next;
  }
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(2000, 1'000'000, 10'000'000);
  std::vector<int> starts{0};
  for (int node = 0; node < n; ++node)
    starts.push_back(starts.back() + 1 + bench.random.below(bench.random.below(32) ? 10 : 80));
  const auto targets = bench.random.ints(starts.back(), 0, n);
  std::vector<int> unvisited(n, -1);
  unvisited[0] = 0;
  const std::vector<int> one{1};
  auto edgeStart = bench.input(starts), target = bench.input(targets);
  auto level = bench.inout(unvisited), tail = bench.inout(one), queue = bench.output<int>(n, 0);

  bench.time([&] {
    for (int head = 0, end = 1, depth = 1; head < end; ++depth) {
      LAUNCH(visit, ceilDiv(end - head, 256), 256, edgeStart, target, level, queue, tail, head,
             end - head, depth);
      head = end;
      end = bench.read(tail)[0];
    }
  });
  std::vector<int> expected = unvisited, order{0};
  for (size_t i = 0; i < order.size(); ++i)
    for (int edge = starts[order[i]]; edge < starts[order[i] + 1]; ++edge)
      if (int& found = expected[targets[edge]]; found < 0) {
        found = expected[order[i]] + 1;
        order.push_back(targets[edge]);
      }
  bench.check(level, [&](size_t i) { return expected[i]; });
}
#endif
