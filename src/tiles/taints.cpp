// For the checker: which results of a matrix instruction come from undefined operands. Only its own
// row of A and column of B taint a sum, since tiles often have unused rows.
#include "abi/check.h"
#include "tiles/quad_pairs.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {
namespace {

constexpr u32 kOrigin = abi::kLeastTaint - 1;
constexpr u32 kMostLines = 4 * kBlockLines;

// The bytes of an element, as a taint has them.
u32 bytesOf(u32 bits, u32 shift) {
  return ((1U << bits / 8) - 1) << (abi::kTaintBytesShift + shift / 8);
}

u32 keep(u32 taint, u32 bytes) { return taint & bytes ? taint & (bytes | kOrigin) : 0; }

// Gives an element of a word the taint of what it was computed from.
void spoil(u32& word, u32 bytes, u32 cause) {
  word &= ~bytes;
  if (cause >= abi::kLeastTaint)
    word = (word & ~kOrigin) | bytes | (cause & kOrigin) | abi::kTaintComputed;
}

void findWorstOfLines(u32* worst, const TileRegister& held) {
  for (u32 lane = 0; lane < kWarpSize; ++lane)
    worst[lane / kQuadLanes] = larger(worst[lane / kQuadLanes], held.lanes[lane]);
}

}  // namespace

void taintProduct(const TileProduct& product) {
  const TileOperation& operation = product.operation;
  u32 rows[kMostLines] = {};
  for (u32 i = 0; i < operation.firstOfB() - operation.firstOfA(); ++i)
    findWorstOfLines(&rows[size_t{i % operation.rowBlocks} * kBlockLines], product.a[i]);

  const u32 bits = bitsOf(operation.sum), wordsOfElement = (bits + 31) / 32;
  for (u32 columnBlock = 0; columnBlock < operation.columnBlocks; ++columnBlock) {
    u32 columns[kBlockLines] = {};
    for (u32 step = 0; step < operation.depth; ++step)
      findWorstOfLines(columns, product.b[operation.indexInB(columnBlock, step)]);
    for (u32 i = 0; i < operation.rowBlocks * 2 * wordsOfElement; ++i) {
      const u32 block = i / (2 * wordsOfElement), column = i / wordsOfElement % 2;
      const u32 position = column * bits + i % wordsOfElement * 32;
      const u32 index = operation.indexInSums(block, columnBlock) + position / 32;
      const u32 bytes = bytesOf(bits / wordsOfElement, position % 32);
      for (u32 lane = 0; lane < kWarpSize; ++lane) {
        const u32 factors = larger(rows[block * kBlockLines + lane / kQuadLanes],
                                   columns[lane % kQuadLanes * 2 + column]);
        const u32 addend = product.addsC ? keep(product.c[index].lanes[lane], bytes) : 0;
        u32& word = product.d[index].lanes[lane];
        word &= bytesOf(32, 0) | kOrigin;
        spoil(word, bytes, larger(factors, addend));
      }
    }
  }
}

void taintQuadPairs(const TileProduct& product) {
  const u32 bits = bitsOf(product.operation.sum);
  const auto taintAt = [](QuadPairResult::Place place, u32 width) {
    return keep(place.word, bytesOf(width, place.shift));
  };
  for (u32 index = 0; index < QuadPairResult::kCount; ++index) {
    for (u32 lane = 0; lane < kWarpSize; ++lane) {
      const QuadPairResult result(product, lane, index);
      u32 worst = taintAt(result.c(), bits);
      for (u32 k = 0; k < QuadPairResult::kDepth; ++k)
        worst = larger(worst, larger(taintAt(result.a(k), 16), taintAt(result.b(k), 16)));
      const auto [word, shift] = result.d();
      word &= bytesOf(32, 0) | kOrigin;
      spoil(word, bytesOf(bits, shift), worst);
    }
  }
}

// Each undefined byte is moved like data. All get the origin of the worst.
void taintMove(const TileOperation& operation, WarpRegisters outputs, WarpRegisters inputs) {
  TileRegister marks[4];
  u32 worst = 0;
  for (u32 index = 0; index < operation.words; ++index) {
    for (u32 lane = 0; lane < kWarpSize; ++lane) {
      const u32 taint = inputs[index].lanes[lane];
      worst = larger(worst, taint);
      marks[index].lanes[lane] = (taint >> abi::kTaintBytesShift & 15) * 0x204081 & 0x1010101;
    }
  }
  if (worst >= abi::kLeastTaint) move(operation, outputs, WarpRegisters(marks));
  for (u32 index = 0; index < operation.words; ++index) {
    for (u32& word : outputs[index].lanes) {
      const u32 bytes = worst >= abi::kLeastTaint ? word * 0x1020408 >> 24 : 0;
      word = bytes ? bytes << abi::kTaintBytesShift | (worst & kOrigin) : 0;
    }
  }
}

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
