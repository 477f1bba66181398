// The factors of a float product, taken apart: one group of A's rows, and a few blocks of B.
#pragma once

#include "tiles/float_formats.h"
#include "tiles/quick_sum.h"
#include "tiles/row_groups.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {

constexpr u32 kMostDepth = 4, kBlocksAtOnce = 4;

// Whether all are whole numbers up to the limit.
inline bool areWhole(const Floats* values, u32 count, float limit) {
  // The difference has a bit for any other.
  const auto differenceAt = [&](u32 i) {
    const auto magnitude = as<Floats>(as<Words>(values[i]) & 0x7fffffff);
    const Floats rounded = ((magnitude < limit ? magnitude : Floats{} + limit) + 0x1p23F) - 0x1p23F;
    return as<Words>(rounded) ^ as<Words>(magnitude);
  };
  Words differences = differenceAt(0);
  if (anyNegative(differences != 0)) return false;
  for (u32 i = 0; i < count; i += 2) differences |= differenceAt(i) | differenceAt(i + 1);
  return !anyNegative(differences != 0);
}

// Along k, a `word` counts the registers and then the elements of each, a `pair` counts two
// elements at a time, and a `holder` is a lane of a quad.
template <Element A, Element B>
class Factors {
 public:
  static constexpr u32 kPerWord = FloatFormat<A>::kPerWord, kPairs = FloatFormat<A>::kPairsPerWord;

  explicit Factors(const TileProduct& product) : product_(product), operation_(product.operation) {}

  void loadA(const RowGroup& group) {
    const u32 sign = operation_.has(TileOperation::kNegates) ? 0x80000000 : 0;
    for (u32 step = 0; step < operation_.depth; ++step) {
      const Quad words = wordsOfA_[step] = readA(group, product_.a, step);
      forEach<kQuadLanes * kPerWord>([&](u32 i) {
        const Floats value = FloatFormat<A>::value(words[i % kQuadLanes], i / kQuadLanes);
        a_[step * kPerWord + i / kQuadLanes][i % kQuadLanes] = as<Floats>(as<Words>(value) ^ sign);
      });
    }
  }

  void findExponentsOfA(const RowGroup& group) {
    for (u32 pair = 0; pair < operation_.depth * kPairs; ++pair) {
      Shorts* exponents = exponentsOfA_[pair];
      forEach<kQuadLanes>([&](u32 holder) {
        exponents[holder] =
            FloatFormat<A>::exponents(wordsOfA_[pair / kPairs][holder], pair % kPairs);
      });
      if (!product_.listed) continue;
      const Quad listed = readA(group, WarpRegisters(product_.listed), pair / kPairs);
      forEach<kQuadLanes>([&](u32 holder) {
        const auto isListed = as<Shorts>(FloatFormat<A>::pairOf(listed[holder], pair % kPairs));
        exponents[holder] = isListed == 0 ? Shorts{} + kUnlistedExponent : exponents[holder];
      });
    }
  }

  void loadB(u32 firstBlock, u32 blocks) {
    forEachPartOfB(firstBlock, blocks, [&](u32 step, u32 place, Words words) {
      forEach<kPerWord>(
          [&](u32 i) { b_[step * kPerWord + i][place] = FloatFormat<B>::value(words, i); });
    });
  }

  void findExponentsOfB(u32 firstBlock, u32 blocks) {
    forEachPartOfB(firstBlock, blocks, [&](u32 step, u32 place, Words words) {
      forEach<kPairs>([&](u32 pair) {
        exponentsOfB_[step * kPairs + pair][place] =
            FloatFormat<B>::exponents(words, pair) + kFloatBias;
      });
    });
  }

  bool isAWhole(float limit) const {
    return areWhole(&a_[0][0], operation_.depth * kPerWord * kQuadLanes, limit);
  }
  bool isBWhole(u32 blocks, float limit) const {
    for (u32 word = 0; word < operation_.depth * kPerWord; ++word)
      if (!areWhole(b_[word], blocks * kParts, limit)) return false;
    return true;
  }

  Floats a(size_t word, size_t holder) const { return a_[word][holder]; }
  float b(size_t word, size_t holder, size_t column) const {
    return ofColumn<float>(b_[word], holder, column);
  }

  // The exponents of two products in each lane, with a float's bias.
  Shorts exponents(size_t pair, size_t holder, size_t column) const {
    return exponentsOfA_[pair][holder] +
           as<Shorts>(Words{} + ofColumn<u32>(exponentsOfB_[pair], holder, column));
  }

  // Lists the terms that the tensor core adds in one step. Returns how many there are.
  size_t listTerms(AlignedTerm* terms, u32 lane, u32 column, u32 firstStep) const {
    size_t count = 0;
    for (u32 word = firstStep * kPerWord; word < (firstStep + operation_.fusedDepth) * kPerWord;
         ++word) {
      const u32 pair = word * kPairs / kPerWord, half = 2 * lane + word % kPerWord % 2;
      for (u32 holder = 0; holder < kQuadLanes; ++holder) {
        if (exponentsOfA_[pair][holder][half] == kUnlistedExponent) continue;
        terms[count++] = {double{a_[word][holder][lane]} * b(word, holder, column),
                          exponents(pair, holder, column)[half] - kFloatBias};
      }
    }
    return count;
  }

 private:
  [[gnu::always_inline]] Quad readA(const RowGroup& group, WarpRegisters held, u32 step) const {
    return group.read([&](u32 block) -> auto& { return held[operation_.indexInA(block, step)]; });
  }

  template <class Visit>
  [[gnu::always_inline]] void forEachPartOfB(u32 firstBlock, u32 blocks, Visit visit) const {
    const u32 depth = operation_.depth;
    WarpRegisters held = product_.b.from(operation_.indexInB(firstBlock, 0));
    for (u32 block = 0; block < blocks; ++block, held = held.from(depth)) {
      for (u32 step = 0; step < depth; ++step) {
        const TileRegister& words = held[step];
        forEach<kParts>([&](u32 part) { visit(step, block * kParts + part, partOf(words, part)); });
      }
    }
  }

  template <class T>
  static T ofColumn(const void* parts, size_t holder, size_t column) {
    return load<T>(static_cast<const T*>(parts) + column * kQuadLanes + holder);
  }

  const TileProduct& product_;
  const TileOperation operation_;
  Quad wordsOfA_[kMostDepth];
  Floats a_[kMostDepth * kPerWord][kQuadLanes], b_[kMostDepth * kPerWord][kBlocksAtOnce * kParts];
  Shorts exponentsOfA_[kMostDepth * kPairs][kQuadLanes],
      exponentsOfB_[kMostDepth * kPairs][kBlocksAtOnce * kParts];
};

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
