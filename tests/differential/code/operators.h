// What a thread can compute from its registers: in PTX, in CUDA C++ and in the model.
#pragma once

#include <array>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstring>
#include <tuple>
#include <type_traits>
#include <utility>

#include "code/value.h"

namespace hostwarp::differential {

struct Range {
  u32 low, high;

  bool holds(u32 value) const { return low <= value && value <= high; }
};

struct Operator {
  // An instruction's name or whole instructions, and a C++ expression. $0 is the result, and $1 the
  // first operand.
  Spelling spelling;
  Type result;
  std::vector<Type> operands;
  std::function<u64(const std::array<u64, 3>&)> apply;
  int rounding = FE_TONEAREST;
  // The last operands for which the C++ is defined, or has a faster form. `apply` takes any.
  std::optional<Range> domain;

  Operator within(u32 low, u32 high) && {
    domain = {low, high};
    return std::move(*this);
  }
};

using Operators = std::vector<Operator>;

extern const Operators kLinearOperators;  // They keep a value linear in the lane's number.
extern const Operators kWordOperators;
extern const Operators kLongOperators;
extern const Operators kShiftsAndSearches, kDivisions;  // Those with a domain.
extern const Operators kComparisons;
extern const Operators kPredicateOperators;

extern const Operators kFloatArithmetic;  // Of these, an f32 NaN has known bits.
extern const Operators kFloatOperators;   // Their results hide the bits of a NaN operand.
extern const Operators kFloatCasts;       // C++ leaves them open out of range.
extern const Operator kBitsOfFloat;       // Even those of a NaN.

const Operator& operatorNamed(std::string_view ptx, Type firstOperand);
const Operator& bitsOfNumber(Type real);  // It gives 1 for any NaN.

template <class T>
constexpr Type kTypeOf = std::is_same_v<T, bool>     ? Type::Predicate
                         : std::is_same_v<T, float>  ? Type::Float
                         : std::is_same_v<T, double> ? Type::Double
                         : sizeof(T) == 8            ? Type::Long
                                                     : Type::Word;

template <class T>
T fromBits(u64 bits) {
  T value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T>
u64 toBits(T value) {
  if constexpr (std::is_same_v<T, float>) {
    if (std::isnan(value)) return 0x7fffffff;  // The only NaN that a GPU computes in this format.
  }
  u64 bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

// The operator's types are those of `meaning`.
template <class Result, class... Operands>
Operator define(const char* ptx, const char* cuda, Result (*meaning)(Operands...)) {
  return {{ptx, cuda},
          kTypeOf<Result>,
          {kTypeOf<Operands>...},
          [meaning](const std::array<u64, 3>& bits) {
            size_t next = 0;
            return toBits(std::apply(meaning, std::tuple{fromBits<Operands>(bits[next++])...}));
          }};
}

}  // namespace hostwarp::differential
