// Products of f64: a fused multiply-add for each term, in the order of k. Of a value's two
// registers, those of A are one step apart, and the others are neighbours.
#include <cfenv>
#include <cmath>

#include "tiles/operands.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {
namespace {

void join(double* values, const TileRegister& low, const TileRegister& high) {
  for (u32 lane = 0; lane < kWarpSize; ++lane)
    values[lane] = as<double>(uint64_t{high.lanes[lane]} << 32 | low.lanes[lane]);
}

void split(const double* values, TileRegister& low, TileRegister& high) {
  for (u32 lane = 0; lane < kWarpSize; ++lane) {
    const auto bits = as<uint64_t>(values[lane]);
    low.lanes[lane] = static_cast<u32>(bits);
    high.lanes[lane] = bits >> 32;
  }
}

// Not inlined, so that it stays between the changes of rounding.
[[gnu::noinline]] void multiplyBlock(const TileProduct& product, u32 block) {
  const TileOperation& operation = product.operation;
  const u32 first = operation.indexInSums(block, 0);
  double sums[2][kWarpSize], a[kWarpSize], b[kWarpSize];
  for (u32 column = 0; column < 2; ++column)
    join(sums[column], product.c[first + 2 * column], product.c[first + 2 * column + 1]);
  for (u32 step = 0; step < operation.depth; step += 2) {
    join(a, product.a[operation.indexInA(block, step)],
         product.a[operation.indexInA(block, step + 1)]);
    join(b, product.b[step], product.b[step + 1]);
    for (u32 k = 0; k < kQuadLanes; ++k) {
#pragma GCC unroll 64
      for (u32 i = 0; i < 2 * kWarpSize; ++i) {
        const u32 column = i / kWarpSize, lane = i % kWarpSize;
        sums[column][lane] =
            std::fma(a[lane / kQuadLanes * kQuadLanes + k],
                     b[(lane % kQuadLanes * 2 + column) * kQuadLanes + k], sums[column][lane]);
      }
    }
  }
  for (u32 column = 0; column < 2; ++column)
    split(sums[column], product.d[first + 2 * column], product.d[first + 2 * column + 1]);
}

}  // namespace

void multiplyDoubles(const TileProduct& product) {
  constexpr int kRoundings[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const int rounding = kRoundings[product.operation.rounding];
  if (rounding != FE_TONEAREST) std::fesetround(rounding);
  for (u32 block = 0; block < product.operation.rowBlocks; ++block) multiplyBlock(product, block);
  if (rounding != FE_TONEAREST) std::fesetround(FE_TONEAREST);
}

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
