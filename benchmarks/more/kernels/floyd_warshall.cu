// All shortest paths: a flat index split by division, and a store that depends on the data.
#include "bench.h"

#if DEVICE_CODE
__global__ void relax(GLOBAL int* distance, int via, int n) {
  int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell >= n * n) return;
  int from = cell / n, to = cell % n;
  int through = distance[from * n + via] + distance[via * n + to];
  if (through < distance[cell]) distance[cell] = through;
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(30, 420, 900);
  auto lengths = bench.random.ints(n * n, 1, 10'000);
  auto distance = bench.inout(lengths);

  bench.time([&] {
    for (int via = 0; via < n; ++via) LAUNCH(relax, ceilDiv(n * n, 256), 256, distance, via, n);
  });
  for (int via = 0; via < n; ++via)
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j)
        lengths[i * n + j] =
            std::min(lengths[i * n + j], lengths[i * n + via] + lengths[via * n + j]);
  bench.check(distance, [&](size_t i) { return lengths[i]; });
}
#endif
