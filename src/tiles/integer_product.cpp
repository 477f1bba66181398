// Products of 8-bit and 4-bit integers, and of single bits.
#include <bit>

#include "tiles/row_groups.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {
namespace {

constexpr u32 kMostDepth = 4;

// A word becomes so many pairs of 16-bit factors. Single bits stay as they are.
template <u32 Bits>
constexpr u32 kPairs = Bits == 1 ? 1 : 16 / Bits;

template <u32 Bits>
Words pairOf(Words words, u32 pair, Element type) {
  if constexpr (Bits == 1) return words;
  using Halves = Vector<uint16_t, size_t{2} * kLanes>;
  const Halves top = as<Halves>(words) << (16 - Bits * (pair + 1));
  const bool isSigned = type == Element::S8 || type == Element::S4;
  return isSigned ? as<Words>(as<Shorts>(top) >> (16 - Bits)) : as<Words>(top >> (16 - Bits));
}

Words countBits(Words words) {
  for (u32 lane = 0; lane < kLanes; ++lane) words[lane] = std::popcount(u32{words[lane]});
  return words;
}

Words addSaturating(Words a, Words b) {
  const Words sum = a + b;
  return as<Integers>((sum ^ a) & (sum ^ b)) < 0 ? (a >> 31) + 0x7fffffff : sum;
}

template <u32 Bits>
void multiply(const TileProduct& product) {
  const TileOperation operation = product.operation;
  const auto combine = [&](Words a, Words b) {
    if constexpr (Bits > 1) return as<Words>(multiplyPairs(a, b));
    return countBits(operation.has(TileOperation::kXor) ? a ^ b : a & b);
  };

  for (u32 number = 0; number < RowGroup::countOf(operation); ++number) {
    const RowGroup group(operation, number);
    Quad a[kMostDepth * kPairs<Bits>];
    for (u32 step = 0; step < operation.depth; ++step) {
      const Quad words = group.read(
          [&](u32 block) -> auto& { return product.a[operation.indexInA(block, step)]; });
      forEach<kQuadLanes * kPairs<Bits>>([&](u32 i) {
        a[step * kPairs<Bits> + i / kQuadLanes][i % kQuadLanes] =
            pairOf<Bits>(words[i % kQuadLanes], i / kQuadLanes, operation.a);
      });
    }

    for (u32 columnBlock = 0; columnBlock < operation.columnBlocks; ++columnBlock) {
      alignas(Words) TileRegister b[kMostDepth * kPairs<Bits>];
      for (u32 step = 0; step < operation.depth; ++step) {
        const TileRegister& held = product.b[operation.indexInB(columnBlock, step)];
        forEach<kParts * kPairs<Bits>>([&](u32 i) {
          setPart(b[step * kPairs<Bits> + i / kParts], i % kParts,
                  pairOf<Bits>(partOf(held, i % kParts), i / kParts, operation.b));
        });
      }

      Quad sums[2] = {};  // Of the even and the odd columns.
      for (u32 pair = 0; pair < operation.depth * kPairs<Bits>; ++pair) {
        forEach<kWarpSize>([&](u32 i) {
          const u32 holder = i / kBlockLines, column = i % kBlockLines;
          Words& sum = sums[column % 2][column / 2];
          sum += combine(a[pair][holder], Words{} + b[pair].lanes[column * kQuadLanes + holder]);
          keepInOrder(sum);
        });
      }
      forEach<2>([&](u32 odd) {
        const auto indexOf = [&](u32 block) {
          return operation.indexInSums(block, columnBlock) + odd;
        };
        const Quad addends =
            product.addsC
                ? group.read([&](u32 block) -> auto& { return product.c[indexOf(block)]; })
                : Quad{};
        forEach<kQuadLanes>([&](u32 i) {
          Words& sum = sums[odd][i];
          sum = operation.has(TileOperation::kSaturates) ? addSaturating(sum, addends[i])
                                                         : sum + addends[i];
        });
        group.write([&](u32 block) -> auto& { return product.d[indexOf(block)]; }, sums[odd]);
      });
    }
  }
}

}  // namespace

void multiplyIntegers(const TileProduct& product) {
  const u32 bits = bitsOf(product.operation.a);
  (bits == 8 ? multiply<8> : bits == 4 ? multiply<4> : multiply<1>)(product);
}

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
