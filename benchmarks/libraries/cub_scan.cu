// CUB's prefix sum, whose blocks look back at each other's results.
#include <cub/device/device_scan.cuh>

#include "bench.h"

void workload(Bench& bench) {
  const int n = bench.pick(20'000, 16'000'000, 160'000'000);
  auto values = bench.random.ints(n, 0, 8);
  const int* const in = bench.input(values);
  const auto sums = bench.output<int>(n);
  int* const out = sums;
  size_t bytes = 0;
  cub::DeviceScan::InclusiveSum(nullptr, bytes, in, out, n);
  void* const scratch = device::allocate(bytes);

  bench.time([&] { cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, n); });
  for (int i = 1; i < n; ++i) values[i] += values[i - 1];
  bench.check(sums, [&](size_t i) { return values[i]; });
}
