// Products of f16, bf16, tf32 and fp8.
#include <algorithm>

#include "tiles/float_factors.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {
namespace {

// Tests often multiply whole numbers, to get exact sums. Below these limits nothing is cut at 24
// bits or more, so plain multiply-adds give the same result, and sooner.
constexpr float kLargestWholeFactor = 0x1p8, kLargestWholeAddend = 0x1p23;

// Each step is done for several blocks of columns before the next, which would have to wait for it.
template <Element A, Element B, Element Sum>
class Multiplier {
 public:
  explicit Multiplier(const TileProduct& product)
      : product_(product), operation_(product.operation), factors_(product) {}

  [[gnu::noinline, gnu::flatten]] void run() {
    const bool keepsWholeSums = Sum == Element::F32 && !operation_.has(TileOperation::kShortSums);
    for (u32 number = 0; number < RowGroup::countOf(operation_); ++number) {
      const RowGroup group(operation_, number);
      factors_.loadA(group);
      const bool isAWhole = keepsWholeSums && factors_.isAWhole(kLargestWholeFactor);
      bool hasExponentsOfA = false;
      for (u32 first = 0; first < operation_.columnBlocks; first += kBlocksAtOnce) {
        const u32 blocks = std::min<u32>(kBlocksAtOnce, operation_.columnBlocks - first);
        const u32 columns = blocks * kBlockLines;
        factors_.loadB(first, blocks);
        for (u32 block = 0; block < blocks; ++block)
          loadSums(group, first + block, &sums_[size_t{block} * kBlockLines]);
        if (isAWhole && factors_.isBWhole(blocks, kLargestWholeFactor) &&
            areWhole(sums_, columns, kLargestWholeAddend)) {
          for (u32 column = 0; column < columns; column += kBlockLines) addPlainly(column);
        } else {
          if (!std::exchange(hasExponentsOfA, true)) factors_.findExponentsOfA(group);
          factors_.findExponentsOfB(first, blocks);
          for (u32 step = 0; step < operation_.depth; step += operation_.fusedDepth)
            addAligned(columns, step);
        }
        for (u32 block = 0; block < blocks; ++block)
          storeSums(group, first + block, &sums_[size_t{block} * kBlockLines]);
      }
    }
  }

 private:
  static constexpr u32 kPerWord = Factors<A, B>::kPerWord, kPairs = Factors<A, B>::kPairs;
  static constexpr u32 kColumns = kBlocksAtOnce * kBlockLines;

  auto sumsIn(WarpRegisters registers, u32 columnBlock, u32 offset) const {
    constexpr u32 kPerBlock = bitsOf(Sum) / 16;
    const u32 first = columnBlock * operation_.rowBlocks * kPerBlock + offset;
    return [=](u32 rowBlock) -> auto& { return registers[first + rowBlock * kPerBlock]; };
  }

  // A lane of a quad holds two neighbouring columns.
  [[gnu::always_inline]] void loadSums(const RowGroup& group, u32 block, Floats* sums) const {
    if (!product_.addsC) return forEach<kBlockLines>([&](u32 column) { sums[column] = Floats{}; });
    forEach<2>([&](u32 odd) {
      const Quad words = group.read(sumsIn(product_.c, block, Sum == Element::F32 ? odd : 0));
      forEach<kQuadLanes>([&](u32 holder) {
        sums[2 * holder + odd] =
            Sum == Element::F32 ? as<Floats>(words[holder]) : fromHalves(words[holder] >> 16 * odd);
      });
    });
  }

  [[gnu::always_inline]] void storeSums(const RowGroup& group, u32 block,
                                        const Floats* sums) const {
    forEach<bitsOf(Sum) / 16>([&](u32 odd) {
      Quad words;
      forEach<kQuadLanes>([&](u32 holder) {
        const Floats* pair = &sums[size_t{2} * holder];
        words[holder] = Sum == Element::F32 ? as<Words>(pair[odd])
                                            : toHalves(pair[0]) | toHalves(pair[1]) << 16;
      });
      group.write(sumsIn(product_.d, block, odd), words);
    });
  }

  void addPlainly(size_t first) {
    Floats sums[kBlockLines];
    forEach<kBlockLines>([&](u32 i) { sums[i] = sums_[first + i] + 0.0F; });
    for (size_t word = 0; word < operation_.depth * kPerWord; ++word) {
      forEach<kQuadLanes * kBlockLines>([&](u32 i) {
        const u32 holder = i / kBlockLines, column = i % kBlockLines;
        sums[column] = multiplyAdd(factors_.a(word, holder),
                                   factors_.b(word, holder, first + column), sums[column]);
      });
    }
    forEach<kBlockLines>([&](u32 i) { sums_[first + i] = sums[i]; });
  }

  [[gnu::always_inline]] void addAligned(u32 columns, u32 firstStep) {
    const u32 endStep = firstStep + operation_.fusedDepth;
    for (u32 first = 0; first < columns; first += kBlockLines)
      findLargest(first, firstStep * kPairs, endStep * kPairs);
    const u32 fractionBits = operation_.fractionBits;
    for (size_t column = 0; column < columns; ++column)
      quick_[column] = {sums_[column], largest_[column], fractionBits};
    for (u32 word = firstStep * kPerWord; word < endStep * kPerWord;
         word += kTermsThatFit / kQuadLanes) {
      const u32 end = std::min(word + kTermsThatFit / kQuadLanes, endStep * kPerWord);
      for (u32 first = 0; first < columns; first += kColumnsAtOnce) addProducts(first, word, end);
    }
    const u32 kept = operation_.has(TileOperation::kShortSums) ? ~0U << (23 - fractionBits) : ~0U;
    for (size_t column = 0; column < columns; ++column) {
      Floats result = quick_[column].result();
      if (kPerWord == 4 && Sum == Element::F32) result = as<Floats>(as<Words>(result) & kept);
      if (anyNegative(quick_[column].isUnfit())) [[unlikely]]
        result = mend(column, firstStep, result);
      sums_[column] = result;
    }
  }

  void findLargest(size_t first, size_t firstPair, size_t endPair) {
    Shorts largest[kBlockLines];
    forEach<kBlockLines>([&](u32 i) { largest[i] = Shorts{} + kZeroExponent; });
    for (size_t pair = firstPair; pair < endPair; ++pair) {
      forEach<kQuadLanes * kBlockLines>([&](u32 i) {
        Shorts& known = largest[i % kBlockLines];
        known = larger(known, factors_.exponents(pair, i / kBlockLines, first + i % kBlockLines));
        keepInOrder(known);
      });
    }
    forEach<kBlockLines>([&](u32 i) { largest_[first + i] = largest[i]; });
  }

  void addProducts(size_t first, size_t firstWord, size_t endWord) {
    Words units[kColumnsAtOnce] = {};
    Floats scales[kColumnsAtOnce];
    forEach<kColumnsAtOnce>([&](u32 i) { scales[i] = quick_[first + i].scale(); });
    for (size_t word = firstWord; word < endWord; ++word) {
      forEach<kQuadLanes * kColumnsAtOnce>([&](u32 i) {
        const u32 holder = i / kColumnsAtOnce, column = i % kColumnsAtOnce;
        units[column] += truncate(factors_.a(word, holder) *
                                  factors_.b(word, holder, first + column) * scales[column]);
        keepInOrder(units[column]);
      });
    }
    forEach<kColumnsAtOnce>([&](u32 i) { quick_[first + i].add(units[i]); });
  }

  [[gnu::noinline]] Floats mend(u32 column, u32 firstStep, Floats results) const {
    // Rows and columns that only pad a tile are often zeros.
    const auto hasProducts = as<Integers>(largest_[column] > int16_t{kZeroExponent / 2});
    Integers isUnfit = quick_[column].isUnfit() & (hasProducts != 0 || sums_[column] != 0);
    for (u32 lane = 0; anyNegative(isUnfit); isUnfit[lane++] = 0) {
      if (isUnfit[lane] >= 0) continue;
      AlignedTerm terms[kMostDepth * kPerWord * kQuadLanes];
      const size_t count = factors_.listTerms(terms, lane, column, firstStep);
      results[lane] = alignedSum({terms, count}, sums_[column][lane], operation_);
    }
    return results;
  }

  const TileProduct& product_;
  const TileOperation operation_;
  Factors<A, B> factors_;
  Floats sums_[kColumns];
  Shorts largest_[kColumns];
  QuickSum<Sum> quick_[kColumns];
};

template <Element A, Element B = A>
void multiply(const TileProduct& product) {
  if constexpr (A != Element::Bf16 && A != Element::Tf32)
    if (product.operation.sum == Element::F16) return Multiplier<A, B, Element::F16>(product).run();
  Multiplier<A, B, Element::F32>(product).run();
}

// Leaves in the low half of each lane the two bytes that one of the two products takes. They take
// every other pair of k, or with a sparse A, every other four.
Words shareOf(const TileProduct& product, Words words, u32 pair) {
  if (!product.listed) return words >> 16 * pair;
  const Words source = pair ? permute<kLanes, [](size_t i) { return i | 1; }>(words)
                            : permute<kLanes, [](size_t i) { return i & ~1U; }>(words);
  for (u32 lane = 0; lane < kLanes; ++lane) words[lane] = source[lane] >> 16 * (lane % 2);
  return words;
}

Words widenPair(Element type, Words bytes) {
  using E4m3 = FloatFormat<Element::E4m3>;
  if (type == Element::E5m2) return FloatFormat<Element::E5m2>::pairOf(bytes, 0);
  return toHalves(E4m3::value(bytes, 0)) | toHalves(E4m3::value(bytes, 1)) << 16;
}

Floats add(Floats a, Floats b) {
  const auto sum = as<Words>(a + b);
  return as<Floats>((sum & 0x7fffffff) > 0x7f800000 ? Words{} + kFloatNaN : sum);
}

// Hopper's mma has no fp8 of its own. It makes two products of f16, and then an addition.
void multiplyThroughHalves(const TileProduct& product) {
  const TileOperation& whole = product.operation;
  TileOperation half = whole;
  half.a = half.b = Element::F16;
  half.fusedDepth = half.depth;
  TileRegister a[Expanded::kMostRegisters], listed[Expanded::kMostRegisters], b[kMostDepth],
      sums[4];
  for (u32 pair = 0; pair < 2; ++pair) {
    const auto widen = [&](Element type, const TileRegister& held, TileRegister& halves) {
      for (u32 part = 0; part < kParts; ++part)
        setPart(halves, part, widenPair(type, shareOf(product, partOf(held, part), pair)));
    };
    for (u32 i = 0; i < whole.rowBlocks * whole.depth; ++i) {
      widen(whole.a, product.a[i], a[i]);
      if (product.listed) widen(Element::E5m2, product.listed[i], listed[i]);
    }
    for (u32 i = 0; i < whole.depth; ++i) widen(whole.b, product.b[i], b[i]);
    const TileProduct step{half,
                           WarpRegisters(sums),
                           WarpRegisters(sums),
                           WarpRegisters(a),
                           WarpRegisters(b),
                           pair > 0,
                           product.listed ? listed : nullptr};
    multiply<Element::F16>(step);
  }
  for (u32 index = 0; index < whole.sums(); ++index) {
    for (u32 part = 0; part < kParts; ++part) {
      const Words sum = partOf(sums[index], part), addend = partOf(product.c[index], part);
      const auto element = [&](u32 shift) {
        return toHalves(add(fromHalves(sum >> shift), fromHalves(addend >> shift))) << shift;
      };
      setPart(product.d[index], part,
              whole.sum == Element::F16 ? element(0) | element(16)
                                        : as<Words>(add(as<Floats>(sum), as<Floats>(addend))));
    }
  }
}

}  // namespace

void multiplyFloats(const TileProduct& product) {
  using enum Element;
  const TileOperation& operation = product.operation;
  if (operation.a == F16) return multiply<F16>(product);
  if (operation.a == Bf16) return multiply<Bf16>(product);
  if (operation.a == Tf32) return multiply<Tf32>(product);
  if (operation.has(TileOperation::kThroughHalves)) return multiplyThroughHalves(product);
  if (operation.a == E4m3) {
    if (operation.b == E4m3) return multiply<E4m3>(product);
    return multiply<E4m3, E5m2>(product);
  }
  if (operation.b == E4m3) return multiply<E5m2, E4m3>(product);
  multiply<E5m2>(product);
}

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
