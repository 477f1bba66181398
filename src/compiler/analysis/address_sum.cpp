#include "compiler/analysis/address_sum.h"

#include <llvm/IR/PatternMatch.h>

namespace hostwarp::compiler {

using namespace llvm;
using namespace PatternMatch;

void AddressSum::add(Value* value, uint64_t scale, unsigned depth, Certainty certainty) {
  constexpr unsigned kDeepestSum = 6;
  const bool goesOn = depth < kDeepestSum;
  Value *left = nullptr, *right = nullptr;
  const APInt* number = nullptr;
  if (match(value, m_APInt(number))) {
    constant += scale * number->getSExtValue();
  } else if (goesOn && match(value, m_Add(m_Value(left), m_Value(right)))) {
    add(left, scale, depth + 1, certainty);
    add(right, scale, depth + 1, certainty);
  } else if (goesOn && match(value, m_Shl(m_Value(left), m_APInt(number))) && number->ult(32)) {
    add(left, scale << number->getZExtValue(), depth + 1, certainty);
  } else if (goesOn && match(value, m_Mul(m_Value(left), m_APInt(number)))) {
    add(left, scale * number->getSExtValue(), depth + 1, certainty);
  } else if (certainty == Guess && match(value, m_ZExtOrSExt(m_Value(left)))) {
    add(left, scale, depth, certainty);
  } else {
    terms[value] += scale;
  }
}

}  // namespace hostwarp::compiler
