// Metropolis sweeps over a chequered lattice of byte spins, which wraps round at its edges.
#include "bench.h"

__host__ __device__ void flip(GLOBAL signed char* own, GLOBAL const signed char* other,
                              GLOBAL const float* chance, long site, int colour, float coldness,
                              long rows, long columns) {
  int i = site / columns, j = site % columns;
  int below = i + 1 < rows ? i + 1 : 0, above = i > 0 ? i - 1 : rows - 1;
  int right = j + 1 < columns ? j + 1 : 0, left = j > 0 ? j - 1 : columns - 1;
  int beside = i % 2 == colour ? left : right;
  signed char spin = own[i * columns + j];
  signed char field = other[above * columns + j] + other[i * columns + j] +
                      other[below * columns + j] + other[i * columns + beside];
  if (chance[i * columns + j] < expf(-2.0f * coldness * field * spin)) own[i * columns + j] = -spin;
}

#if DEVICE_CODE
__global__ void sweep(GLOBAL signed char* own, GLOBAL const signed char* other,
                      GLOBAL const float* chance, int colour, float coldness, long rows,
                      long columns) {
  long site = (long)blockDim.x * blockIdx.x + threadIdx.x;
  if (site < rows * columns) flip(own, other, chance, site, colour, coldness, rows, columns);
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const long rows = bench.pick(40, 2000, 6400), columns = rows / 2, n = rows * columns;
  const int sweeps = 4;
  auto start = bench.random.numbers<signed char>(n, 0, 2);
  for (auto& spin : start) spin = 2 * spin - 1;
  const auto draws = bench.random.floats(n, 0, 1);
  auto black = bench.inout(start), white = bench.inout(start);
  auto chance = bench.input(draws);

  bench.time([&] {
    for (int turn = 0; turn < sweeps; ++turn) {
      LAUNCH(sweep, ceilDiv(n, 128), 128, black, white, chance, 0, 0.3f, rows, columns);
      LAUNCH(sweep, ceilDiv(n, 128), 128, white, black, chance, 1, 0.3f, rows, columns);
    }
  });
  std::vector<signed char> spins[] = {start, start};
  for (int turn = 0; turn < 2 * sweeps; ++turn)
    for (long site = 0; site < n; ++site)
      flip(spins[turn % 2].data(), spins[1 - turn % 2].data(), draws.data(), site, turn % 2, 0.3f,
           rows, columns);
  bench.check(white, [&](size_t i) { return spins[1][i]; }, {0, 1, 1e-4});
}
#endif
