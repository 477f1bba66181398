// Literals and constant expressions.
#pragma once

#include <cstdint>

#include "ptx/types.h"

namespace hostwarp::ptx {

class Lexer;

struct Constant {
  Type type = Type::S64;  // S64, U64, F64, or F32 for a 0f literal.
  uint64_t bits = 0;

  double asDouble() const;
  // The value where an operand or variable of type `wanted` is expected.
  uint64_t bitsAs(Type wanted) const;
};

Constant parseConstant(Lexer& lexer);
// One literal, so that a following '>' or '(' is left alone.
Constant parseLiteral(Lexer& lexer);
// The rest of an expression whose first operand has been read.
Constant continueConstant(Lexer& lexer, Constant first);
// The sum that may follow a name, as in `name+8`; 0 if there is none.
int64_t parseOffset(Lexer& lexer);
uint64_t parseCount(Lexer& lexer, uint64_t largest = UINT32_MAX);

}  // namespace hostwarp::ptx
