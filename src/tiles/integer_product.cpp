// Products of 8-bit and 4-bit integers, and of single bits.
#include <bit>

#include "tiles/factors.h"
#include "tiles/operands.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {
namespace {

constexpr u32 kMostDepth = 4, kMostRowBlocks = 4;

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
void multiply(const Product& product) {
  const Operation operation = product.operation;
  const auto combine = [&](Words a, Words b) {
    if constexpr (Bits > 1) return as<Words>(multiplyPairs(a, b));
    return countBits(operation.has(Operation::kXor) ? a ^ b : a & b);
  };

  Rows<kMostDepth * kPairs<Bits> * kQuadLanes> rows[kMostRowBlocks];
  for (u32 block = 0; block < operation.rowBlocks; ++block) {
    for (u32 step = 0; step < operation.depth; ++step) {
      for (u32 part = 0; part < kParts; ++part) {
        const Words words = partOf(product.a[operation.indexInA(block, step)], part);
#pragma GCC unroll 4
        for (u32 pair = 0; pair < kPairs<Bits>; ++pair) {
          rows[block].set(part, (step * kPairs<Bits> + pair) * kQuadLanes,
                          pairOf<Bits>(words, pair, operation.a));
        }
      }
    }
  }

  for (u32 columnBlock = 0; columnBlock < operation.columnBlocks; ++columnBlock) {
    alignas(Words) TileRegister columns[kMostDepth * kPairs<Bits>];
    for (u32 step = 0; step < operation.depth; ++step) {
      const TileRegister held = reorderB(product.b[operation.indexInB(columnBlock, step)]);
#pragma GCC unroll 32
      for (u32 i = 0; i < kParts * kPairs<Bits>; ++i) {
        setPart(columns[step * kPairs<Bits> + i / kParts], i % kParts,
                pairOf<Bits>(partOf(held, i % kParts), i / kParts, operation.b));
      }
    }

    constexpr u32 kPartsAtOnce = kParts < 4 ? kParts : 4, kVectors = 2 * kPartsAtOnce;
    for (u32 block = 0; block < operation.rowBlocks; ++block) {
      for (u32 first = 0; first < kParts; first += kPartsAtOnce) {
        Words sums[kVectors] = {};
        for (u32 place = 0; place < operation.depth * kPairs<Bits> * kQuadLanes; ++place) {
#pragma GCC unroll 8
          for (u32 i = 0; i < kVectors; ++i) {
            sums[i] += combine(rows[block].words[first + i / 2][place],
                               columnsAt(columns[place / kQuadLanes], place % kQuadLanes, i % 2));
          }
        }
#pragma GCC unroll 8
        for (u32 i = 0; i < kVectors; ++i) {
          const u32 index = operation.indexInSums(block, columnBlock) + i % 2, part = first + i / 2;
          const Words addend = product.addsC ? partOf(product.c[index], part) : Words{};
          setPart(product.d[index], part,
                  operation.has(Operation::kSaturates) ? addSaturating(sums[i], addend)
                                                       : sums[i] + addend);
        }
      }
    }
  }
}

}  // namespace

void multiplyIntegers(const Product& product) {
  const u32 bits = bitsOf(product.operation.a);
  (bits == 8 ? multiply<8> : bits == 4 ? multiply<4> : multiply<1>)(product);
}

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
