// C = A * B on the tensor cores, from halves or bytes, as libraries write it. A block makes a tile
// of 128 x 128 from slices of 128 bytes along k, which it stages in shared memory.
#pragma once

#include <cuda_fp16.h>

#include "bench.h"

constexpr int kTile = 128, kThreads = 256, kRowBytes = 128, kPieces = kRowBytes / 16;

template <class Factor>
using SumOf = std::conditional_t<sizeof(Factor) == 1, int, float>;

// A has fractions, unless it is built with -DWHOLE: Hostwarp adds whole numbers in a quicker way.
#ifdef WHOLE
constexpr bool kIsWhole = true;
#else
constexpr bool kIsWhole = false;
#endif
template <class Factor>
constexpr float kUnit = kIsWhole || sizeof(Factor) == 1 ? 1 : 0x1p-6F;

// With the 128-byte swizzle.
__device__ inline unsigned pieceAt(unsigned tile, int row, int piece) {
  return tile + row * kRowBytes + (piece ^ row % 8) * 16;
}

// Both matrices lie along k.
template <class Factor>
__device__ void stage(unsigned tile, const Factor* rows, int n) {
  for (int i = threadIdx.x; i < kTile * kPieces; i += kThreads) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                 :
                 : "r"(pieceAt(tile, i / kPieces, i % kPieces)),
                   "l"(rows + i / kPieces * n + i % kPieces * 16 / sizeof(Factor))
                 : "memory");
  }
}

// A Warp multiplies its share of each slice, and says where its sums belong.
template <class Factor, class Warp>
__global__ void __launch_bounds__(kThreads)
    gemm(const Factor* a, const Factor* b, SumOf<Factor>* c, int n) {
  __shared__ __align__(1024) char tiles[2][kTile * kRowBytes];
  const unsigned left = __cvta_generic_to_shared(tiles[0]),
                 right = __cvta_generic_to_shared(tiles[1]);
  unsigned sums[16][4] = {};
  for (int k = 0; k < n; k += kRowBytes / sizeof(Factor)) {
    stage(left, a + blockIdx.y * kTile * n + k, n);
    stage(right, b + blockIdx.x * kTile * n + k, n);
    asm volatile("cp.async.wait_all; fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    Warp::multiply(sums, left, right);
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 32; ++i) {
    const int2 corner = Warp::cornerOf(i / 2);
    const int row = blockIdx.y * kTile + corner.y + threadIdx.x % 32 / 4 + i % 2 * 8;
    const int column = blockIdx.x * kTile + corner.x + threadIdx.x % 4 * 2;
    *reinterpret_cast<uint2*>(c + row * n + column) = {sums[i / 2][i % 2 * 2],
                                                       sums[i / 2][i % 2 * 2 + 1]};
  }
}

template <class Factor, class Warp>
void timeGemm(Bench& bench) {
  const int n = bench.pick(128, 1024, 2176);
  const auto as = bench.random.ints(n * n, -4, 5), bs = bench.random.ints(n * n, -4, 5);
  std::vector<Factor> left;
  for (const int number : as) left.push_back(Factor(number * kUnit<Factor>));
  auto a = bench.input(left);
  auto b = bench.input(std::vector<Factor>(bs.begin(), bs.end()));
  auto c = bench.output<SumOf<Factor>>(n * n);

  const auto kernel = gemm<Factor, Warp>;
  bench.time([&] { LAUNCH(kernel, dim3(n / kTile, n / kTile), kThreads, a, b, c, n); });
  const auto dot = [&](size_t i) {
    int sum = 0;
    for (int k = 0; k < n; ++k) sum += as[i / n * n + k] * bs[i % n * n + k];
    return sum * kUnit<Factor>;
  };
  bench.check(c, dot, {0, 37});
}
