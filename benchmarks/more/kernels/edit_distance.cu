// Edit distances of many short pairs, one for each thread, with the table's row in a local array.
#include "bench.h"

#define LENGTH 48

#define EDIT_DISTANCE(result, a, b)                                 \
  int row[LENGTH + 1];                                              \
  for (int j = 0; j <= LENGTH; ++j) row[j] = j;                     \
  for (int i = 0; i < length; ++i) {                                \
    int diagonal = row[0];                                          \
    row[0] = i + 1;                                                 \
    for (int j = 0; j < length; ++j) {                              \
      int change = diagonal + (a[i * n + pair] != b[j * n + pair]); \
      int gap = (row[j] < row[j + 1] ? row[j] : row[j + 1]) + 1;    \
      diagonal = row[j + 1];                                        \
      row[j + 1] = change < gap ? change : gap;                     \
    }                                                               \
  }                                                                 \
  result = row[length];

#if DEVICE_CODE
__global__ void distances(GLOBAL const unsigned char* a, GLOBAL const unsigned char* b,
                          GLOBAL int* out, int length, int n) {
  int pair = blockIdx.x * blockDim.x + threadIdx.x;
  if (pair >= n) return;
  EDIT_DISTANCE(out[pair], a, b)
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int n = bench.pick(200, 100'000, 1'000'000), length = LENGTH;
  std::vector<unsigned char> as(n * length), bs(n * length);
  for (auto& letter : as) letter = bench.random.below(4);
  for (auto& letter : bs) letter = bench.random.below(4);
  auto a = bench.input(as), b = bench.input(bs);
  auto out = bench.output<int>(n);

  bench.time([&] { LAUNCH(distances, ceilDiv(n, 128), 128, a, b, out, length, n); });
  const auto expected = [&](size_t pair) {
    EDIT_DISTANCE(const int distance, as, bs)
    return distance;
  };
  bench.check(out, expected, {0, 37});
}
#endif
