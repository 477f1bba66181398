// Thrust's radix sort of ints.
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "bench.h"

void workload(Bench& bench) {
  const int n = bench.pick(20'000, 2'000'000, 20'000'000);
  auto values = bench.random.ints(n, 0, 1 << 30);
  const auto keys = bench.inout(values);
  int* const first = keys;

  bench.time([&] { thrust::sort(thrust::device, first, first + n); });
  std::sort(values.begin(), values.end());
  bench.check(keys, [&](size_t i) { return values[i]; });
}
