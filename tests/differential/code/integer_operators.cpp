#include <algorithm>
#include <stdexcept>

#include "code/operators.h"

namespace hostwarp::differential {
namespace {

// PTX takes any count, and any divisor.
template <class T>
T shiftLeft(T value, u32 count) {
  return count < 8 * sizeof value ? value << count : 0;
}

template <class T>
T shiftRight(T value, u32 count) {
  return count < 8 * sizeof value ? value >> count : -T{value < 0};
}

template <class T>
T quotient(T a, T b) {
  return b ? static_cast<T>(i64{a} / b) : ~T{0};
}

template <class T>
T remainder(T a, T b) {
  return b ? static_cast<T>(i64{a} % b) : ~T{0};
}

template <class T>
T choose(T a, T b, bool takesFirst) {
  return takesFirst ? a : b;
}

u32 reversed(u32 a) {
  u32 result = 0;
  for (u32 bit = 0; bit < 32; ++bit) result = result << 1 | (a >> bit & 1);
  return result;
}

u32 permuted(u32 a, u32 b, u32 selector) {
  u32 result = 0;
  for (u32 byte = 0; byte < 4; ++byte)
    result |= ((u64{b} << 32 | a) >> 8 * (selector >> 4 * byte & 7) & 255) << 8 * byte;
  return result;
}

}  // namespace

// clang-format off
const Operators kLinearOperators = {
    define("add.u32", "$1 + $2", +[](u32 a, u32 b) { return a + b; }),
    define("add.s32", "$1 + $2", +[](u32 a, u32 b) { return a + b; }),
    define("sub.u32", "$1 - $2", +[](u32 a, u32 b) { return a - b; }),
    define("sub.s32", "$1 - $2", +[](u32 a, u32 b) { return a - b; }),
    define("mul.lo.u32", "$1 * $2", +[](u32 a, u32 b) { return a * b; }),
    define("mad.lo.u32", "$1 * $2 + $3", +[](u32 a, u32 b, u32 c) { return a * b + c; }),
};

const Operators kWordOperators = {
    define("mul.hi.s32", "__mulhi($1, $2)", +[](i32 a, i32 b) -> i32 { return i64{a} * b >> 32; }),
    define("mul.hi.u32", "__umulhi($1, $2)", +[](u32 a, u32 b) -> u32 { return u64{a} * b >> 32; }),
    define("and.b32", "$1 & $2", +[](u32 a, u32 b) { return a & b; }),
    define("or.b32", "$1 | $2", +[](u32 a, u32 b) { return a | b; }),
    define("xor.b32", "$1 ^ $2", +[](u32 a, u32 b) { return a ^ b; }),
    define("shl.b32", "$2 < 32 ? $1 << ($2 & 31) : 0", shiftLeft<u32>),
    define("shr.u32", "$2 < 32 ? $1 >> ($2 & 31) : 0", shiftRight<u32>),
    define("shr.s32", "(int)$1 >> min($2, 31u)", shiftRight<i32>),
    define("shf.l.wrap.b32", "__funnelshift_l($1, $2, $3)",
           +[](u32 a, u32 b, u32 c) -> u32 { return (u64{b} << 32 | a) << c % 32 >> 32; }),
    define("shf.r.clamp.b32", "__funnelshift_rc($1, $2, $3)",
           +[](u32 a, u32 b, u32 c) -> u32 { return (u64{b} << 32 | a) >> std::min(c, 32U); }),
    define("and.b32 $0, $3, 0x7777; prmt.b32 $0, $1, $2, $0;", "__byte_perm($1, $2, $3 & 0x7777)",
           permuted),
    define("min.u32", "min($1, $2)", +[](u32 a, u32 b) { return std::min(a, b); }),
    define("max.u32", "max($1, $2)", +[](u32 a, u32 b) { return std::max(a, b); }),
    define("max.s32", "max((int)$1, (int)$2)", +[](i32 a, i32 b) { return std::max(a, b); }),
    define("popc.b32", "__popc($1)", +[](u32 a) { return std::popcount(a); }),
    define("clz.b32", "__clz($1)", +[](u32 a) { return std::countl_zero(a); }),
    define("brev.b32", "__brev($1)", reversed),
    define("cvt.s32.s8", "(signed char)$1", +[](u32 a) { return static_cast<i32>(a << 24) >> 24; }),
    define("selp.b32", "$3 ? $1 : $2", choose<u32>),
};

const Operators kLongOperators = {
    define("mul.wide.u32", "(u64)$1 * $2", +[](u32 a, u32 b) { return u64{a} * b; }),
    define("mul.wide.s32", "(long long)(int)$1 * (int)$2", +[](i32 a, i32 b) { return i64{a} * b; }),
    define("cvt.u64.u32", "$1", +[](u32 a) -> u64 { return a; }),
    define("cvt.s64.s32", "(int)$1", +[](i32 a) -> i64 { return a; }),
    define("add.u64", "$1 + $2", +[](u64 a, u64 b) { return a + b; }),
    define("sub.u64", "$1 - $2", +[](u64 a, u64 b) { return a - b; }),
    define("mul.lo.u64", "$1 * $2", +[](u64 a, u64 b) { return a * b; }),
    define("mul.hi.u64", "__umul64hi($1, $2)",
           +[](u64 a, u64 b) -> u64 { return __uint128_t{a} * b >> 64; }),
    define("xor.b64", "$1 ^ $2", +[](u64 a, u64 b) { return a ^ b; }),
    define("min.s64", "min((long long)$1, (long long)$2)", +[](i64 a, i64 b) { return std::min(a, b); }),
    define("selp.b64", "$3 ? $1 : $2", choose<u64>),
    define("cvt.u32.u64", "$1", +[](u64 a) -> u32 { return a; }),
    define("{ .reg .b64 high; shr.u64 high, $1, 32; cvt.u32.u64 $0, high; }", "$1 >> 32",
           +[](u64 a) -> u32 { return a >> 32; }),
    define("clz.b64", "__clzll($1)", +[](u64 a) { return std::countl_zero(a); }),
    define("popc.b64", "__popcll($1)", +[](u64 a) { return std::popcount(a); }),
    define("setp.lt.s64", "(long long)$1 < (long long)$2", +[](i64 a, i64 b) { return a < b; }),
    define("setp.ge.u64", "$1 >= $2", +[](u64 a, u64 b) { return a >= b; }),
};

const Operators kShiftsAndSearches = {
    define("shl.b32", "$1 << $2", shiftLeft<u32>).within(0, 31),
    define("shr.u32", "$1 >> $2", shiftRight<u32>).within(0, 31),
    define("shr.s32", "(int)$1 >> $2", shiftRight<i32>).within(0, 31),
    define("shl.b64", "$1 << $2", shiftLeft<u64>).within(0, 63),
    define("shr.u64", "$1 >> $2", shiftRight<u64>).within(0, 63),
    define("shr.s64", "(long long)$1 >> $2", shiftRight<i64>).within(0, 63),
    define("shl.b32 $0, 1, $1; sub.u32 $0, $0, 1;", "(1u << $1) - 1",
           +[](u32 n) { return shiftLeft(1U, n) - 1; }).within(0, 31),
    define("sub.u32 $0, 32, $2; shr.u32 $0, $1, $0;", "$1 >> (32 - $2)",
           +[](u32 a, u32 n) { return shiftRight(a, 32 - n); }).within(1, 32),
    define("brev.b32 $0, $1; bfind.shiftamt.u32 $0, $0; add.u32 $0, $0, 1;", "__ffs($1)",
           +[](u32 a) { return a ? std::countr_zero(a) + 1 : 0; }).within(1, ~0U),
    define("bfind.u32", "31 - __clz($1)", +[](u32 a) { return 31 - std::countl_zero(a); }).within(1, ~0U),
    define("clz.b32", "__clz($1)", +[](u32 a) { return std::countl_zero(a); }).within(1, ~0U),
};

const Operators kDivisions = {
    define("div.u32", "$1 / $2", quotient<u32>).within(1, ~0U),
    define("rem.u32", "$1 % $2", remainder<u32>).within(1, ~0U),
    define("div.s32", "(int)$1 / (int)$2", quotient<i32>).within(1, INT32_MAX),
    define("rem.s32", "(int)$1 % (int)$2", remainder<i32>).within(1, INT32_MAX),
};

const Operators kComparisons = {
    define("setp.lt.u32", "$1 < $2", +[](u32 a, u32 b) { return a < b; }),
    define("setp.le.u32", "$1 <= $2", +[](u32 a, u32 b) { return a <= b; }),
    define("setp.ge.u32", "$1 >= $2", +[](u32 a, u32 b) { return a >= b; }),
    define("setp.gt.s32", "(int)$1 > (int)$2", +[](i32 a, i32 b) { return a > b; }),
    define("setp.ge.s32", "(int)$1 >= (int)$2", +[](i32 a, i32 b) { return a >= b; }),
    define("setp.lt.s32", "(int)$1 < (int)$2", +[](i32 a, i32 b) { return a < b; }),
    define("setp.eq.u32", "$1 == $2", +[](u32 a, u32 b) { return a == b; }),
    define("setp.ne.u32", "$1 != $2", +[](u32 a, u32 b) { return a != b; }),
};

const Operators kPredicateOperators = {
    define("and.pred", "$1 && $2", +[](bool a, bool b) { return a && b; }),
    define("or.pred", "$1 || $2", +[](bool a, bool b) { return a || b; }),
    define("not.pred", "!$1", +[](bool a) { return !a; }),
};
// clang-format on

const Operator& operatorNamed(std::string_view ptx, Type firstOperand) {
  for (const Operators* family :
       {&kLinearOperators, &kWordOperators, &kComparisons, &kPredicateOperators, &kLongOperators,
        &kShiftsAndSearches, &kDivisions}) {
    for (const Operator& candidate : *family)
      if (candidate.spelling.ptx == ptx && candidate.operands[0] == firstOperand) return candidate;
  }
  throw std::logic_error("no operator is called " + std::string(ptx));
}

}  // namespace hostwarp::differential
