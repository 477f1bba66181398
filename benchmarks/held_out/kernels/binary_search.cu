// Each thread finds its key's interval in a sorted table: a chain of dependent, scattered loads.
#include "bench.h"

#if DEVICE_CODE
__global__ void search(GLOBAL const float* table, GLOBAL const float* keys, GLOBAL int* found,
                       unsigned long size, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float key = keys[i];
  size_t low = 0, high = size;
  while (high - low > 1) {
    size_t middle = low + (high - low) / 2;
    if (key < table[middle])
      high = middle;
    else
      low = middle;
  }
  found[i] = low;
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(1000, 2'000'000, 20'000'000);
  auto sorted = bench.random.floats(bench.pick(100, 500'000, 500'000), 0, 1);
  std::sort(sorted.begin(), sorted.end());
  sorted[0] = 0;
  const auto wanted = bench.random.floats(n, 0, 1);
  auto table = bench.input(sorted), keys = bench.input(wanted);
  auto found = bench.output<int>(n);

  bench.time([&] { LAUNCH(search, ceilDiv(n, 256), 256, table, keys, found, sorted.size(), n); });
  const auto place = [&](size_t i) {
    return std::upper_bound(sorted.begin(), sorted.end(), wanted[i]) - sorted.begin() - 1;
  };
  bench.check(found, place, {0, 13});
}
#endif
