// The matrix routines of every vector unit, against the rule written out in whole numbers.
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>

#include "abi/check.h"
#include "tiles/routines.h"

namespace hostwarp {
namespace {

using abi::Element;
using abi::TileOperation;
using abi::TileRegister;
using abi::u32;
using Registers = std::vector<TileRegister>;

u32 unitsHere() {
  return __builtin_cpu_supports("avx512bw") ? 3 : __builtin_cpu_supports("avx2") ? 2 : 1;
}

// The outputs follow the inputs in the registers.
Registers run(u32 unit, const TileOperation& operation, Registers registers, u32 outputs) {
  struct {
    abi::TileInstruction head;
    abi::u16 numbers[256];
  } instruction{{operation, abi::u16(outputs), abi::u16(registers.size())}, {}};
  std::iota(instruction.numbers, instruction.numbers + outputs, registers.size());
  std::iota(instruction.numbers + outputs, std::end(instruction.numbers), 0);
  registers.resize(registers.size() + outputs);
  tiles::kRoutines[unit](&instruction.head, registers.data(), ~0U, nullptr);
  return {registers.end() - outputs, registers.end()};
}

bool areEqual(const Registers& one, const Registers& other) {
  return std::memcmp(one.data(), other.data(), one.size() * sizeof(TileRegister)) == 0;
}

struct Format {
  Element element;
  int exponentBits, fractionBits;
  int bits() const { return 1 + exponentBits + fractionBits; }
  int bias() const { return (1 << (exponentBits - 1)) - 1; }
};
constexpr Format kF16{Element::F16, 5, 10}, kBf16{Element::Bf16, 8, 7}, kTf32{Element::Tf32, 8, 23},
    kE4m3{Element::E4m3, 4, 3}, kE5m2{Element::E5m2, 5, 2}, kF32{Element::F32, 8, 23};

// significand * 2^(exponent - fractionBits)
struct Number {
  int64_t significand;
  int exponent, fractionBits;
};

Number decode(const Format& format, u32 bits) {
  if (format.element == Element::Tf32) bits &= ~0x1fffU;
  const int field =
      static_cast<int>(bits >> format.fractionBits) & ((1 << format.exponentBits) - 1);
  const int64_t magnitude = (bits & ((1U << format.fractionBits) - 1)) | u32{field != 0}
                                                                             << format.fractionBits;
  return {bits >> (format.bits() - 1) & 1 ? -magnitude : magnitude,
          std::max(field, 1) - format.bias(), format.fractionBits};
}

u32 addAtOnce(const std::vector<Number>& terms, const TileOperation& operation) {
  int largest = operation.fractionBits - 158;
  for (const Number& term : terms)
    if (term.significand) largest = std::max(largest, term.exponent);
  const int unit = largest - operation.fractionBits;
  int64_t sum = 0;
  for (const Number& term : terms)
    sum += int64_t(std::ldexp(double(term.significand), term.exponent - term.fractionBits - unit));
  const double exact = std::ldexp(double(sum), unit);
  if (std::abs(exact) >= 0x1p128) return std::bit_cast<u32>(exact < 0 ? -INFINITY : INFINITY);
  auto cut = static_cast<float>(exact);
  if (std::abs(cut) > std::abs(exact)) cut = std::nextafter(cut, 0.0F);
  const u32 bits = std::bit_cast<u32>(cut);
  const u32 kept = operation.has(TileOperation::kShortSums) ? bits & ~0x3ffU : bits;
  return kept << 1 ? kept : 0;
}

TileRegister drawRegister(std::mt19937& random, const Format& format, int centre, int spread) {
  TileRegister drawn{};
  const int top = (1 << format.exponentBits) - 2;
  for (u32& word : drawn.lanes) {
    for (int shift = 0; shift < 32; shift += format.bits()) {
      const int exponent = centre + static_cast<int>(random() % (2 * spread + 1)) - spread;
      const u32 field = std::clamp(exponent + format.bias(), 0, top);
      const u32 fraction = random() & ((1U << format.fractionBits) - 1);
      const u32 sign = spread ? random() % 2 : 0;
      if (spread && random() % 8 == 0) continue;
      word |= ((sign << format.exponentBits | field) << format.fractionBits |
               (spread ? fraction : (1U << format.fractionBits) - 1))
              << shift;
    }
  }
  return drawn;
}

// Drops the fractions.
void makeWhole(TileRegister& held, const Format& format) {
  for (u32& word : held.lanes) {
    for (int shift = 0; shift < 32; shift += format.bits()) {
      const int exponent = decode(format, word >> shift).exponent;
      const int dropped =
          exponent < 0 ? format.bits() - 1 : std::max(format.fractionBits - exponent, 0);
      word &= ~(((1U << dropped) - 1) << shift);
    }
  }
}

u32 expectedSum(const TileOperation& operation, const Format& format, const Registers& inputs,
                u32 index, u32 lane) {
  const u32 rowBlock = index / 2 % operation.rowBlocks,
            columnBlock = index / 2 / operation.rowBlocks;
  const u32 row = lane / 4, column = lane % 4 * 2 + index % 2;
  u32 sum = inputs[index].lanes[lane];
  for (u32 first = 0; first < operation.depth && (sum << 1) != 0xff000000;
       first += operation.fusedDepth) {
    std::vector<Number> terms{decode(kF32, sum)};
    for (u32 step = first; step < first + operation.fusedDepth; ++step) {
      const TileRegister& left = inputs[operation.firstOfA() + operation.indexInA(rowBlock, step)];
      const TileRegister& right =
          inputs[operation.firstOfB() + operation.indexInB(columnBlock, step)];
      for (int position = 0; position < 128; position += format.bits()) {
        const Number a = decode(format, left.lanes[4 * row + position / 32] >> position % 32);
        const Number b = decode(format, right.lanes[4 * column + position / 32] >> position % 32);
        terms.push_back(
            {a.significand * b.significand, a.exponent + b.exponent, 2 * format.fractionBits});
      }
    }
    sum = addAtOnce(terms, operation);
  }
  return sum;
}

TEST(Products, FollowTheRuleOfEachDevice) {
  std::mt19937 random(1);
  for (int round = 0; round < 900; ++round) {
    const Format format = std::array{kF16, kBf16, kTf32, kE4m3, kE5m2}[round % 5];
    const bool isShort = format.bits() == 8 && random() % 2;
    const TileOperation operation{.flags = abi::u16(isShort ? TileOperation::kShortSums : 0),
                                  .rowBlocks = abi::u8(1 << random() % 3),
                                  .columnBlocks = abi::u8(1 + random() % 6),
                                  .depth = 2,
                                  .a = format.element,
                                  .b = format.element,
                                  .fractionBits = abi::u8(isShort ? 13 : 24 + random() % 2),
                                  .fusedDepth = abi::u8(1 + random() % 2)};
    const int centre = std::array{0, 0, 5, 7, 11, -52, -66, 61}[random() % 8];
    const int spread = std::array{0, 2, 9, 60}[random() % 4];
    Registers inputs;
    while (inputs.size() < operation.sums())
      inputs.push_back(drawRegister(random, kF32, 2 * centre, spread));
    while (inputs.size() < operation.metadata())
      inputs.push_back(drawRegister(random, format, centre, spread));

    if (round % 3 == 0) {
      for (u32 index = 0; index < inputs.size(); ++index)
        makeWhole(inputs[index], index < operation.sums() ? kF32 : format);
    }

    Registers expected(operation.sums());
    for (u32 index = 0; index < operation.sums(); ++index)
      for (u32 lane = 0; lane < abi::kWarpSize; ++lane)
        expected[index].lanes[lane] = expectedSum(operation, format, inputs, index, lane);
    for (u32 unit = 0; unit < unitsHere(); ++unit)
      ASSERT_TRUE(areEqual(run(unit, operation, inputs, operation.sums()), expected))
          << "round " << round << ", unit " << unit;
  }
}

// The conformance cases hold the widest unit against a GPU.
TEST(Products, AreTheSameOnEveryUnitForAnyBits) {
  using enum Element;
  constexpr std::pair<Element, Element> kTypes[] = {{F16, F16},  {Bf16, F32}, {Tf32, F32},
                                                    {E4m3, F16}, {E5m2, F32}, {S8, S32},
                                                    {U4, S32},   {B1, S32}};
  constexpr u32 kFlags = TileOperation::kNegates | TileOperation::kSaturates | TileOperation::kXor |
                         TileOperation::kSparse | TileOperation::kThroughHalves;
  std::mt19937 random(2);
  for (int round = 0; round < 400; ++round) {
    const auto [factor, sum] = kTypes[round % std::size(kTypes)];
    const TileOperation operation{.flags = abi::u16(random() & kFlags),
                                  .rowBlocks = 2,
                                  .columnBlocks = 1,
                                  .depth = 4,
                                  .a = factor,
                                  .b = factor,
                                  .sum = sum,
                                  .fractionBits = 25,
                                  .fusedDepth = 2};
    Registers inputs(operation.metadata() + 1);
    for (TileRegister& input : inputs)
      std::ranges::generate(input.lanes, [&] { return u32(random()); });
    const Registers narrowest = run(0, operation, inputs, operation.sums());
    EXPECT_FALSE(areEqual(narrowest, inputs));
    for (u32 unit = 1; unit < unitsHere(); ++unit)
      ASSERT_TRUE(areEqual(run(unit, operation, inputs, operation.sums()), narrowest))
          << "round " << round << ", unit " << unit;
  }
}

// Added to 2048 one by one, the three small products would be lost, and the tie would go down.
TEST(Products, OfQuadPairsAddHalvesInPairs) {
  const TileOperation operation{.kind = TileOperation::kQuadPairProduct,
                                .rowBlocks = 2,
                                .columnBlocks = 2,
                                .depth = 1,
                                .sum = Element::F16};
  Registers inputs;
  for (const u32 pair : {0x68006800, 0x68006800, 0x68006800, 0x68006800, 0x08003c00, 0x08000800,
                         0x3c003c00, 0x3c003c00})
    std::ranges::fill(inputs.emplace_back().lanes, pair);
  EXPECT_EQ(run(0, operation, inputs, 4)[3].lanes[31], 0x68016801);
}

TEST(Moves, CollectUndoesSpread) {
  std::mt19937 random(3);
  for (const abi::u8 words : {1, 2, 4}) {
    Registers runs(words);
    for (TileRegister& held : runs)
      std::ranges::generate(held.lanes, [&] { return u32(random()); });
    for (u32 unit = 0; unit < unitsHere(); ++unit) {
      const Registers blocks =
          run(unit, {.kind = TileOperation::kSpread, .words = words, .transposedBytes = 2}, runs,
              words);
      EXPECT_EQ(blocks[0].lanes[4] & 0xffff, runs[0].lanes[0] >> 16);
      EXPECT_TRUE(areEqual(
          run(unit, {.kind = TileOperation::kCollect, .words = words, .transposedBytes = 2}, blocks,
              words),
          runs));
    }
  }
}

TEST(Taints, SpoilOnlyTheirRowAndColumn) {
  constexpr u32 kSite = 5, kOneByte = abi::kLeastTaint | kSite;
  const TileOperation operation{
      .flags = TileOperation::kOnTaints, .rowBlocks = 2, .columnBlocks = 1, .depth = 2};
  Registers inputs(operation.metadata());
  inputs[operation.firstOfA() + operation.indexInA(1, 1)].lanes[4 * 3 + 2] = kOneByte;  // Row 11.
  inputs[operation.firstOfB()].lanes[4 * 6 + 1] = kOneByte;                             // Column 6.
  const Registers taints = run(0, operation, inputs, operation.sums());
  for (u32 index = 0; index < operation.sums(); ++index) {
    for (u32 lane = 0; lane < abi::kWarpSize; ++lane) {
      const bool isSpoiled = index / 2 * 8 + lane / 4 == 11 || lane % 4 * 2 + index % 2 == 6;
      EXPECT_EQ(taints[index].lanes[lane],
                isSpoiled ? 15 * abi::kLeastTaint | abi::kTaintComputed | kSite : 0);
    }
  }
}

}  // namespace
}  // namespace hostwarp
