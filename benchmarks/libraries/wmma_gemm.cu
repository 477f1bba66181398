// C = A * B on the tensor cores: each warp makes one 16 x 16 tile from halves.
#include <mma.h>

#include "bench.h"

namespace wmma = nvcuda::wmma;

__global__ void gemm(const half* a, const half* b, float* c, int n) {
  const int row = blockIdx.y * 16, column = (blockIdx.x * 4 + threadIdx.x / 32) * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
  for (int k = 0; k < n; k += 16) {
    wmma::load_matrix_sync(left, a + row * n + k, n);
    wmma::load_matrix_sync(right, b + column * n + k, n);
    wmma::mma_sync(sum, left, right, sum);
  }
  wmma::store_matrix_sync(c + row * n + column, sum, n, wmma::mem_row_major);
}

void workload(Bench& bench) {
  const int n = bench.pick(64, 1024, 2240);
  const auto as = bench.random.ints(n * n, -4, 5), bs = bench.random.ints(n * n, -4, 5);
  auto a = bench.input(std::vector<half>(as.begin(), as.end()));
  auto b = bench.input(std::vector<half>(bs.begin(), bs.end()));
  auto c = bench.output<float>(n * n);

  bench.time([&] { LAUNCH(gemm, dim3(n / 64, n / 16), 128, a, b, c, n); });
  const auto dot = [&](size_t i) {
    int sum = 0;
    for (int k = 0; k < n; ++k) sum += as[i / n * n + k] * bs[i % n * n + k];
    return sum;
  };
  bench.check(c, dot, {0, 37});
}
