// Products of f16, bf16, tf32 and fp8. Vectors follow the rule of aligned_sum.h in 32-bit integers,
// and leave to it the lanes whose exponents or sums do not fit.
#include <algorithm>

#include "tiles/aligned_sum.h"
#include "tiles/factors.h"
#include "tiles/float_formats.h"

namespace hostwarp::tiles::HOSTWARP_UNIT {
namespace {

constexpr int kLeastQuickExponent = -100, kMostQuickExponent = 120;
constexpr u32 kTermsThatFit = 16;  // Each is below 2 to the 27.
constexpr u32 kMostDepth = 4;

// The two neighbouring sums of each lane of one part of a block.
struct Sums {
  Floats columns[2];
};

Sums loadSums(Element type, Registers held, u32 part) {
  const Words first = partOf(held[0], part);
  if (type == Element::F16) return {fromHalves(first), fromHalves(first >> 16)};
  return {as<Floats>(first), as<Floats>(partOf(held[1], part))};
}

void storeSums(Element type, Registers held, u32 part, const Sums& sums) {
  const auto& [first, second] = sums.columns;
  if (type == Element::F16) return setPart(held[0], part, toHalves(first) | toHalves(second) << 16);
  setPart(held[0], part, as<Words>(first));
  setPart(held[1], part, as<Words>(second));
}

// One vector of sums on its way through the rule.
class QuickSum {
 public:
  // `pairs` has the largest exponents of the even and of the odd products.
  void start(Floats addend, Shorts pairs, const Operation& operation) {
    const auto halves = as<Integers>(pairs);
    const auto magnitude = as<Integers>(as<Words>(addend) & 0x7fffffff);
    const Integers own =
        larger((magnitude >> 23) - 127, Integers{} + leastExponentOf(operation.sum));
    Integers largest = larger(halves >> 16, as<Integers>(as<Words>(halves) << 16) >> 16);
    largest = magnitude == 0 ? largest : larger(largest, own);
    const Integers isAllZeros = largest - kZeroExponent / 2;
    isUnfit_ = (kMostQuickExponent - largest) | ((largest - kLeastQuickExponent) & ~isAllZeros);
    const auto unit =
        as<Words>(larger(largest, Integers{} + kLeastQuickExponent) - operation.fractionBits);
    scale_ = as<Floats>((127 - unit) << 23);
    units_ = truncate(addend * scale_);
  }

  Words unitsOf(Floats a, Floats b) const { return truncate(a * b * scale_); }

  void add(Words units) {
    const Words sum = units_ + units;
    isUnfit_ |= as<Integers>((sum ^ units) & (sum ^ units_));
    units_ = sum;
  }

  Floats finish(const Operation& operation) const {
    const Words exact = as<Integers>(units_) < 0 ? -units_ : units_;
    // Without the first bit that does not fit, rounding to nearest goes toward zero.
    const Floats cut = __builtin_convertvector(as<Integers>(exact & ~(exact >> 24)), Floats);
    const auto unit = as<Floats>((254U << 23) - as<Words>(scale_));
    const Words result = as<Words>(cut * unit) | (units_ & 0x80000000);
    if (operation.sum == Element::F16) {
      // Rounded to odd, it can be rounded again.
      const Words odd = truncate(cut) == exact ? result : result | 1;
      return fromHalves(toHalves(as<Floats>(odd))) + 0.0F;
    }
    if (!operation.has(Operation::kShortSums)) return as<Floats>(result);
    return as<Floats>(result & (~0U << (23 - operation.fractionBits)));
  }

  Integers isUnfit() const { return isUnfit_; }  // Negative for yes.

 private:
  Floats scale_;
  Words units_;
  Integers isUnfit_;
};

template <Element A, Element B>
class Multiplier {
 public:
  explicit Multiplier(const Product& product) : product_(product), operation_(product.operation) {}

  void run() {
    for (u32 first = 0; first < operation_.rowBlocks; first += kRowBlocksAtOnce) {
      const u32 count = operation_.rowBlocks > 1 ? kRowBlocksAtOnce : 1;
      for (u32 block = 0; block < count; ++block) prepareA(rows_[block], first + block);
      for (u32 column = 0; column < operation_.columnBlocks; ++column) {
        prepareB(column);
        for (u32 block = 0; block < count; ++block) {
          for (u32 part = 0; part < kParts; part += kPartsAtOnce)
            multiply(rows_[block], part, operation_.indexInSums(first + block, column));
        }
      }
    }
  }

 private:
  static constexpr u32 kPerWord = Format<A>::kPerWord, kPairs = Format<A>::kPairsPerWord;
  static constexpr u32 kRowBlocksAtOnce = 2, kPartsAtOnce = 2;

  // Places count the registers, then their elements, and then the lanes of a quad.
  struct RowsOfA {
    Rows<kMostDepth * kPerWord * kQuadLanes> values;
    Rows<kMostDepth * kPairs * kQuadLanes> exponents;
  };

  void prepareA(RowsOfA& rows, u32 rowBlock) const {
    const u32 sign = operation_.has(Operation::kNegates) ? 0x80000000 : 0;
    for (u32 step = 0; step < operation_.depth; ++step) {
      const u32 index = operation_.indexInA(rowBlock, step);
      for (u32 part = 0; part < kParts; ++part) {
        const Words words = partOf(product_.a[index], part);
#pragma GCC unroll 4
        for (u32 i = 0; i < kPerWord; ++i) {
          rows.values.set(part, (step * kPerWord + i) * kQuadLanes,
                          as<Words>(Format<A>::value(words, i)) ^ sign);
        }
#pragma GCC unroll 2
        for (u32 pair = 0; pair < kPairs; ++pair) {
          auto exponents = as<Shorts>(Format<A>::exponents(words, pair));
          if (product_.listed) {
            const auto listed =
                as<Shorts>(Format<A>::pairOf(partOf(product_.listed[index], part), pair));
            exponents = listed == 0 ? Shorts{} + kUnlistedExponent : exponents;
          }
          rows.exponents.set(part, (step * kPairs + pair) * kQuadLanes, as<Words>(exponents));
        }
      }
    }
  }

  void prepareB(u32 columnBlock) {
    for (u32 step = 0; step < operation_.depth; ++step) {
      const TileRegister held = reorderB(product_.b[operation_.indexInB(columnBlock, step)]);
#pragma GCC unroll 8
      for (u32 part = 0; part < kParts; ++part) {
        const Words words = partOf(held, part);
#pragma GCC unroll 4
        for (u32 i = 0; i < kPerWord; ++i)
          setPart(valuesOfB_[step * kPerWord + i], part, as<Words>(Format<B>::value(words, i)));
#pragma GCC unroll 2
        for (u32 pair = 0; pair < kPairs; ++pair)
          setPart(exponentsOfB_[step * kPairs + pair], part, Format<B>::exponents(words, pair));
      }
    }
  }

  // Calls body(part, column) for each vector of sums that is worked on at once.
  template <class Body>
  [[gnu::always_inline]] static void forEachVector(Body body) {
    static_assert(kPartsAtOnce == 2);
    body(0, 0), body(0, 1), body(1, 0), body(1, 1);
  }

  void multiply(const RowsOfA& rows, u32 firstPart, u32 index) const {
    Sums sums[kPartsAtOnce] = {};
    if (product_.addsC) {
      for (u32 part = 0; part < kPartsAtOnce; ++part)
        sums[part] = loadSums(operation_.sum, product_.c.from(index), firstPart + part);
    }
    for (u32 step = 0; step < operation_.depth; step += operation_.fusedDepth)
      addProducts(sums, rows, firstPart, step, step + operation_.fusedDepth);
    for (u32 part = 0; part < kPartsAtOnce; ++part)
      storeSums(operation_.sum, product_.d.from(index), firstPart + part, sums[part]);
  }

  [[gnu::always_inline]] void addProducts(Sums (&sums)[kPartsAtOnce], const RowsOfA& rows,
                                          u32 firstPart, u32 firstStep, u32 endStep) const {
    Shorts largest[kPartsAtOnce][2];
    forEachVector([&](u32 part, u32 column) { largest[part][column] = Shorts{} + kZeroExponent; });
    for (u32 pair = firstStep * kPairs; pair < endStep * kPairs; ++pair) {
#pragma GCC unroll 4
      for (u32 lane = 0; lane < kQuadLanes; ++lane) {
        forEachVector([&](u32 part, u32 column) {
          const auto a =
              as<Shorts>(rows.exponents.words[firstPart + part][pair * kQuadLanes + lane]);
          const auto b = as<Shorts>(columnsAt(exponentsOfB_[pair], lane, column));
          largest[part][column] = larger(largest[part][column], a + b);
        });
      }
    }

    QuickSum quick[kPartsAtOnce][2];
    forEachVector([&](u32 part, u32 column) {
      quick[part][column].start(sums[part].columns[column], largest[part][column], operation_);
    });
    for (u32 word = firstStep * kPerWord; word < endStep * kPerWord;) {
      Words units[kPartsAtOnce][2] = {};
      const u32 end = std::min(word + kTermsThatFit / kQuadLanes, endStep * kPerWord);
      for (; word < end; ++word) {
#pragma GCC unroll 4
        for (u32 lane = 0; lane < kQuadLanes; ++lane) {
          forEachVector([&](u32 part, u32 column) {
            units[part][column] += quick[part][column].unitsOf(
                as<Floats>(rows.values.words[firstPart + part][word * kQuadLanes + lane]),
                as<Floats>(columnsAt(valuesOfB_[word], lane, column)));
          });
        }
      }
      forEachVector([&](u32 part, u32 column) { quick[part][column].add(units[part][column]); });
    }

    forEachVector([&](u32 part, u32 column) {
      Floats& sum = sums[part].columns[column];
      const Floats result = quick[part][column].finish(operation_);
      const Integers isUnfit = quick[part][column].isUnfit();
      sum = anyNegative(isUnfit)
                ? mend(result, isUnfit, sum, {rows, firstPart + part, column, firstStep, endStep})
                : result;
    });
  }

  struct Terms {
    const RowsOfA& rows;
    u32 part, column, firstStep, endStep;
  };

  [[gnu::noinline, gnu::cold]] Floats mend(Floats results, Integers isUnfit, Floats addends,
                                           const Terms& terms) const {
    for (u32 lane = 0; lane < kLanes; ++lane) {
      if (isUnfit[lane] >= 0) continue;
      Term products[kMostDepth * kPerWord * kQuadLanes];
      size_t count = 0;
      for (u32 word = terms.firstStep * kPerWord; word < terms.endStep * kPerWord; ++word) {
        const u32 pair = word * kPairs / kPerWord, shift = word % kPerWord % 2 * 16;
        for (u32 holder = 0; holder < kQuadLanes; ++holder) {
          const auto ofA = [&](const auto& rows, u32 index) -> u32 {
            return rows.words[terms.part][index * kQuadLanes + holder][lane];
          };
          const u32 inB = placeInReordered(holder, terms.column) + lane % kQuadLanes;
          const auto exponent = static_cast<int16_t>(ofA(terms.rows.exponents, pair) >> shift);
          if (exponent == kUnlistedExponent) continue;
          products[count++] = {
              double{as<float>(ofA(terms.rows.values, word))} *
                  as<float>(valuesOfB_[word].lanes[inB]),
              exponent + static_cast<int16_t>(exponentsOfB_[pair].lanes[inB] >> shift)};
        }
      }
      results[lane] = alignedSum({products, count}, addends[lane], operation_);
    }
    return results;
  }

  const Product& product_;
  const Operation operation_;
  RowsOfA rows_[kRowBlocksAtOnce];
  alignas(Words) TileRegister valuesOfB_[kMostDepth * kPerWord];
  alignas(Words) TileRegister exponentsOfB_[kMostDepth * kPairs];
};

// Leaves in the low half of each lane the two bytes that one of the two products takes. They take
// every other pair of k, or with a sparse A, every other four.
Words shareOf(const Product& product, Words words, u32 pair) {
  if (!product.listed) return words >> 16 * pair;
  const Words source = pair ? permute<kLanes, [](size_t i) { return i | 1; }>(words)
                            : permute<kLanes, [](size_t i) { return i & ~1U; }>(words);
  for (u32 lane = 0; lane < kLanes; ++lane) words[lane] = source[lane] >> 16 * (lane % 2);
  return words;
}

Words widenPair(Element type, Words bytes) {
  using E4m3 = Format<Element::E4m3>;
  if (type == Element::E5m2) return Format<Element::E5m2>::pairOf(bytes, 0);
  return toHalves(E4m3::value(bytes, 0)) | toHalves(E4m3::value(bytes, 1)) << 16;
}

// Hopper's mma has no fp8 of its own. It makes two products of f16, and then an addition.
void multiplyThroughHalves(const Product& product) {
  const Operation& whole = product.operation;
  Operation half = whole;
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
    const Product step{half,
                       Registers(sums),
                       Registers(sums),
                       Registers(a),
                       Registers(b),
                       pair > 0,
                       product.listed ? listed : nullptr};
    Multiplier<Element::F16, Element::F16>(step).run();
  }
  for (u32 index = 0; index < whole.sums(); index += whole.sumsOfBlock()) {
    for (u32 part = 0; part < kParts; ++part) {
      Sums result = loadSums(whole.sum, Registers(sums).from(index), part);
      const Sums addends = loadSums(whole.sum, product.c.from(index), part);
      for (u32 column = 0; column < 2; ++column) {
        const Floats sum = result.columns[column] + addends.columns[column];
        const auto isNaN = (as<Words>(sum) & 0x7fffffff) > 0x7f800000;
        result.columns[column] = as<Floats>(isNaN ? Words{} + kFloatNaN : as<Words>(sum));
      }
      storeSums(whole.sum, product.d.from(index), part, result);
    }
  }
}

}  // namespace

void multiplyFloats(const Product& product) {
  using enum Element;
  const Operation& operation = product.operation;
  if (operation.a == F16) return Multiplier<F16, F16>(product).run();
  if (operation.a == Bf16) return Multiplier<Bf16, Bf16>(product).run();
  if (operation.a == Tf32) return Multiplier<Tf32, Tf32>(product).run();
  if (operation.has(Operation::kThroughHalves)) return multiplyThroughHalves(product);
  if (operation.a == E4m3) {
    if (operation.b == E4m3) return Multiplier<E4m3, E4m3>(product).run();
    return Multiplier<E4m3, E5m2>(product).run();
  }
  if (operation.b == E4m3) return Multiplier<E5m2, E4m3>(product).run();
  Multiplier<E5m2, E5m2>(product).run();
}

}  // namespace hostwarp::tiles::HOSTWARP_UNIT
