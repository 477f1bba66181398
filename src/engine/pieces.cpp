#include "engine/pieces.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>

#include <hostwarp/small_float.h>

#include "engine/fault_guard.h"

namespace hostwarp::engine {
namespace {

using abi::BulkReduction;
using abi::ElementType;

template <class Element>
std::span<Element> targetOf(const Piece& piece) {
  return {reinterpret_cast<Element*>(piece.target), piece.bytes / sizeof(Element)};
}

template <class Integer>
Integer combineIntegers(BulkReduction reduction, Integer old, Integer operand) {
  using Unsigned = std::make_unsigned_t<Integer>;
  switch (reduction) {
    case BulkReduction::Min:
      return std::min(old, operand);
    case BulkReduction::Max:
      return std::max(old, operand);
    case BulkReduction::Inc:
      return old >= operand ? 0 : old + 1;
    case BulkReduction::Dec:
      return old == 0 || old > operand ? operand : Unsigned(old) - 1;
    case BulkReduction::And:
      return old & operand;
    case BulkReduction::Or:
      return old | operand;
    case BulkReduction::Xor:
      return old ^ operand;
    default:
      return Unsigned(old) + Unsigned(operand);
  }
}

template <class Format>
uint16_t combineHalves(BulkReduction reduction, uint16_t old, uint16_t operand) {
  const float x = Format::decode(old), y = Format::decode(operand);
  if (reduction == BulkReduction::Add) return Format::encode(x + y);
  const bool isMinimum = reduction == BulkReduction::Min;
  if (x == y) return isMinimum ? old | operand : old & operand;  // -0 is less than +0.
  return Format::encode(isMinimum ? std::fmin(x, y) : std::fmax(x, y));
}

template <bool Flushes>
uint32_t addFloats(BulkReduction, uint32_t old, uint32_t operand) {
  const auto flush = [](uint32_t bits) {
    return Flushes && !(bits & kFloatInfinity) ? bits & kFloatSign : bits;
  };
  const float sum = std::bit_cast<float>(flush(old)) + std::bit_cast<float>(flush(operand));
  return std::isnan(sum) ? kFloatNaN : flush(std::bit_cast<uint32_t>(sum));
}

// A NaN passes through with all its bits.
double addDoubles(BulkReduction, double old, double operand) {
  if (std::isnan(operand)) return operand;
  if (std::isnan(old)) return old;
  const double sum = old + operand;
  return std::isnan(sum) ? std::copysign(sum, -1.0) : sum;
}

// Updates 64 bits at a time, since the atomic operation is most of the cost.
template <class Element, Element (*Combine)(BulkReduction, Element, Element)>
void reduceAs(const Piece& piece) {
  constexpr size_t kWordBytes = sizeof(uint64_t);
  using Elements = std::array<Element, kWordBytes / sizeof(Element)>;
  const std::byte* source = piece.source;
  for (uint64_t& word : targetOf<uint64_t>(piece)) {
    Elements operands, results;
    std::memcpy(&operands, source, sizeof operands);
    source += sizeof operands;
    const std::atomic_ref target(word);
    uint64_t old = target.load(std::memory_order_relaxed);
    do {
      results = std::bit_cast<Elements>(old);
      for (size_t i = 0; i < results.size(); ++i)
        results[i] = Combine(piece.treatment.reduction, results[i], operands[i]);
    } while (!target.compare_exchange_weak(old, std::bit_cast<uint64_t>(results)));
  }
}

void reduce(const Piece& piece) {
  switch (piece.treatment.type) {
    case ElementType::U32:
      return reduceAs<uint32_t, combineIntegers>(piece);
    case ElementType::S32:
      return reduceAs<int32_t, combineIntegers>(piece);
    case ElementType::U64:
      return reduceAs<uint64_t, combineIntegers>(piece);
    case ElementType::S64:
      return reduceAs<int64_t, combineIntegers>(piece);
    case ElementType::F16:
      return reduceAs<uint16_t, combineHalves<__hostwarp::HalfFormat>>(piece);
    case ElementType::BF16:
      return reduceAs<uint16_t, combineHalves<__hostwarp::BfloatFormat>>(piece);
    case ElementType::F32:
    case ElementType::TF32:
      return reduceAs<uint32_t, addFloats<false>>(piece);
    case ElementType::F32Ftz:
    case ElementType::TF32Ftz:
      return reduceAs<uint32_t, addFloats<true>>(piece);
    case ElementType::F64:
      return reduceAs<double, addDoubles>(piece);
    default:
      raiseFault(abi::Fault::IllegalInstruction);
  }
}

}  // namespace

void moveBytes(const Piece& piece) {
  const Treatment& treatment = piece.treatment;
  if (!piece.source && treatment.fillsWithNaN) {
    std::ranges::fill(targetOf<uint16_t>(piece), abi::kOutOfBoundsNaN);
  } else if (!piece.source) {
    std::memset(piece.target, 0, piece.bytes);
  } else if (treatment.reduction != BulkReduction::None) {
    reduce(piece);
  } else {
    std::memmove(piece.target, piece.source, piece.bytes);
    if (!treatment.roundsToTf32) return;
    for (uint32_t& element : targetOf<uint32_t>(piece)) element = roundToTf32(element);
  }
}

}  // namespace hostwarp::engine
