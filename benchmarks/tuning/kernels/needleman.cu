// Sequence alignment: a launch for each diagonal of tiles, and a wavefront through each tile.
#include "bench.h"

#define TILE 16
#define PENALTY 10

__host__ __device__ int best(int matched, int left, int above) {
  int gap = (left > above ? left : above) - PENALTY;
  return matched > gap ? matched : gap;
}

#if DEVICE_CODE
__global__ void align(GLOBAL const int* similarity, GLOBAL int* score, int pitch, int diagonal,
                      int firstColumn) {
  __shared__ int cell[TILE + 1][TILE + 1], gain[TILE][TILE];
  int t = threadIdx.x, column = firstColumn + blockIdx.x;
  int corner = (diagonal - column) * TILE * pitch + column * TILE;
  if (t == 0) cell[0][0] = score[corner];
  for (int y = 0; y < TILE; ++y) gain[y][t] = similarity[corner + (y + 1) * pitch + t + 1];
  cell[t + 1][0] = score[corner + (t + 1) * pitch];
  cell[0][t + 1] = score[corner + t + 1];
  __syncthreads();
  for (int wave = 0; wave < TILE; ++wave) {
    int x = t + 1, y = wave - t + 1;
    if (t <= wave)
      cell[y][x] = best(cell[y - 1][x - 1] + gain[y - 1][x - 1], cell[y][x - 1], cell[y - 1][x]);
    __syncthreads();
  }
  for (int wave = TILE - 2; wave >= 0; --wave) {
    int x = t + TILE - wave, y = TILE - t;
    if (t <= wave)
      cell[y][x] = best(cell[y - 1][x - 1] + gain[y - 1][x - 1], cell[y][x - 1], cell[y - 1][x]);
    __syncthreads();
  }
  for (int y = 0; y < TILE; ++y) score[corner + (y + 1) * pitch + t + 1] = cell[y + 1][t + 1];
}
#endif

#if HOST_CODE
void workload(Bench& bench) {
  const int tiles = bench.pick(3, 256, 800), pitch = tiles * TILE + 1;
  const auto gains = bench.random.ints(pitch * pitch, -4, 8);
  std::vector<int> edges(gains.size());
  for (int i = 0; i < pitch; ++i) edges[i] = edges[i * pitch] = -i * PENALTY;
  auto similarity = bench.input(gains), score = bench.inout(edges);

  bench.time([&] {
    for (int diagonal = 0; diagonal < 2 * tiles - 1; ++diagonal) {
      const int first = std::max(0, diagonal - tiles + 1), last = std::min(diagonal, tiles - 1);
      LAUNCH(align, last - first + 1, TILE, similarity, score, pitch, diagonal, first);
    }
  });
  auto table = edges;
  for (int i = pitch; i < pitch * pitch; ++i)
    if (i % pitch) table[i] = best(table[i - pitch - 1] + gains[i], table[i - 1], table[i - pitch]);
  bench.check(score, [&](size_t i) { return table[i]; });
}
#endif
