// Every sum and product names its rounding, so no compiler may fuse it.
#include <limits>

#include "code/operators.h"

namespace hostwarp::differential {
namespace {

// Each operator with # in its spelling becomes four, one for each direction of rounding.
Operators inEachDirection(const Operators& patterns) {
  const std::pair<Spelling, int> directions[] = {{{"rn", "rn"}, FE_TONEAREST},
                                                 {{"rz", "rz"}, FE_TOWARDZERO},
                                                 {{"rm", "rd"}, FE_DOWNWARD},
                                                 {{"rp", "ru"}, FE_UPWARD}};
  Operators all;
  for (const Operator& pattern : patterns) {
    if (pattern.spelling.ptx.find('#') == std::string::npos) {
      all.push_back(pattern);
      continue;
    }
    for (const auto& [suffix, rounding] : directions) {
      Operator& directed = all.emplace_back(pattern);
      auto& [ptx, cuda] = directed.spelling;
      ptx.replace(ptx.find('#'), 1, suffix.ptx);
      cuda.replace(cuda.find('#'), 1, suffix.cuda);
      directed.rounding = rounding;
    }
  }
  return all;
}

// It saturates. NaN gives 0, or the top bit alone if either side has 64 bits.
template <class Integer, class Real>
Integer truncated(Real value) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(value))
    return sizeof(Integer) == 8 || sizeof(Real) == 8 ? u64{1} << (8 * sizeof(Integer) - 1) : 0;
  const long double exact = value;
  if (exact <= Limits::min()) return Limits::min();
  return exact >= Limits::max() ? Limits::max() : static_cast<Integer>(value);
}

template <class Integer, class Real>
Integer rounded(Real value) {
  return truncated<Integer>(std::nearbyint(value));
}

// A long double holds any of these exactly, so there is one rounding.
template <class Real, class From>
Real converted(From value) {
  const volatile long double exact = value;
  return static_cast<Real>(exact);
}

template <class Real>
Real least(Real a, Real b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}

template <class Real>
Real greatest(Real a, Real b) {
  return -least(-a, -b);
}

}  // namespace

// clang-format off
const Operators kFloatArithmetic = inEachDirection({
    define("add.#.f32", "__fadd_#($1, $2)", +[](float a, float b) { return a + b; }),
    define("sub.#.f32", "__fsub_#($1, $2)", +[](float a, float b) { return a - b; }),
    define("mul.#.f32", "__fmul_#($1, $2)", +[](float a, float b) { return a * b; }),
    define("div.#.f32", "__fdiv_#($1, $2)", +[](float a, float b) { return a / b; }),
    define("fma.#.f32", "__fmaf_#($1, $2, $3)", +[](float a, float b, float c) { return std::fma(a, b, c); }),
    define("sqrt.#.f32", "__fsqrt_#($1)", +[](float a) { return std::sqrt(a); }),
    define("rcp.#.f32", "__frcp_#($1)", +[](float a) { return 1 / a; }),
    define("div.rn.f32", "$1 / $2", +[](float a, float b) { return a / b; }),
    define("sqrt.rn.f32", "sqrtf($1)", +[](float a) { return std::sqrt(a); }),
    define("neg.f32", "-$1", +[](float a) { return -a; }),
    define("abs.f32", "fabsf($1)", +[](float a) { return std::abs(a); }),
    define("add.#.f64", "__dadd_#($1, $2)", +[](double a, double b) { return a + b; }),
    define("sub.#.f64", "__dsub_#($1, $2)", +[](double a, double b) { return a - b; }),
    define("mul.#.f64", "__dmul_#($1, $2)", +[](double a, double b) { return a * b; }),
    define("div.#.f64", "__ddiv_#($1, $2)", +[](double a, double b) { return a / b; }),
    define("fma.#.f64", "__fma_#($1, $2, $3)", +[](double a, double b, double c) { return std::fma(a, b, c); }),
    define("sqrt.#.f64", "__dsqrt_#($1)", +[](double a) { return std::sqrt(a); }),
    define("div.rn.f64", "$1 / $2", +[](double a, double b) { return a / b; }),
});

const Operators kFloatOperators = inEachDirection({
    define("{ .reg .pred open; setp.nan.f32 open, $1, $1; selp.f32 $0, 0f00000001, $1, open; }",
           "$1 != $1 ? 1 : __float_as_uint($1)",
           +[](float a) { return std::isnan(a) ? 1 : std::bit_cast<u32>(a); }),
    define("{ .reg .pred open; setp.nan.f64 open, $1, $1; selp.f64 $0, 0d0000000000000001, $1, open; }",
           "$1 != $1 ? 1 : __double_as_longlong($1)",
           +[](double a) { return std::isnan(a) ? 1 : std::bit_cast<u64>(a); }),
    define("mov.b32", "__uint_as_float($1)", +[](u32 a) { return std::bit_cast<float>(a); }),
    define("mov.b64", "__longlong_as_double($1)", +[](u64 a) { return std::bit_cast<double>(a); }),
    define("neg.f64", "-$1", +[](double a) { return -a; }),
    define("abs.f64", "fabs($1)", +[](double a) { return std::abs(a); }),
    define("min.f32", "fminf($1, $2)", least<float>),
    define("max.f32", "fmaxf($1, $2)", greatest<float>),
    define("min.f64", "fmin($1, $2)", least<double>),
    define("max.f64", "fmax($1, $2)", greatest<double>),
    define("cvt.sat.f32.f32", "__saturatef($1)", +[](float a) { return a > 0 ? least(a, 1.0F) : 0; }),
    define("cvt.rni.f32.f32", "rintf($1)", +[](float a) { return std::nearbyint(a); }),
    define("cvt.rmi.f32.f32", "floorf($1)", +[](float a) { return std::floor(a); }),
    define("cvt.rzi.f64.f64", "trunc($1)", +[](double a) { return std::trunc(a); }),
    define("cvt.rpi.f64.f64", "ceil($1)", +[](double a) { return std::ceil(a); }),
    define("selp.f32", "$3 ? $1 : $2", +[](float a, float b, bool first) { return first ? a : b; }),
    define("selp.f64", "$3 ? $1 : $2", +[](double a, double b, bool first) { return first ? a : b; }),
    define("cvt.f64.f32", "$1", converted<double, float>),
    define("cvt.#.f32.f64", "__double2float_#($1)", converted<float, double>),
    define("cvt.#.f32.s32", "__int2float_#($1)", converted<float, i32>),
    define("cvt.#.f32.u32", "__uint2float_#($1)", converted<float, u32>),
    define("cvt.#.f32.s64", "__ll2float_#($1)", converted<float, i64>),
    define("cvt.#.f64.u64", "__ull2double_#($1)", converted<double, u64>),
    define("cvt.rn.f64.s32", "(int)$1", converted<double, i32>),
    define("cvt.#i.s32.f32", "__float2int_#($1)", rounded<i32, float>),
    define("cvt.#i.u32.f32", "__float2uint_#($1)", rounded<u32, float>),
    define("cvt.#i.s64.f32", "__float2ll_#($1)", rounded<i64, float>),
    define("cvt.#i.s32.f64", "__double2int_#($1)", rounded<i32, double>),
    define("cvt.#i.u64.f64", "__double2ull_#($1)", rounded<u64, double>),
    define("setp.lt.f32", "$1 < $2", +[](float a, float b) { return a < b; }),
    define("setp.geu.f32", "!($1 < $2)", +[](float a, float b) { return !(a < b); }),
    define("setp.eq.f32", "$1 == $2", +[](float a, float b) { return a == b; }),
    define("setp.le.f64", "$1 <= $2", +[](double a, double b) { return a <= b; }),
    define("setp.neu.f64", "$1 != $2", +[](double a, double b) { return a != b; }),
    define("testp.finite.f32", "isfinite($1)", +[](float a) { return std::isfinite(a); }),
});

const Operators kFloatCasts = {
    define("cvt.rzi.s32.f32", "(int)$1", truncated<i32, float>),
    define("cvt.rzi.u32.f32", "(unsigned)$1", truncated<u32, float>),
    define("cvt.rzi.s64.f32", "(long long)$1", truncated<i64, float>),
    define("cvt.rzi.u64.f32", "(u64)$1", truncated<u64, float>),
    define("cvt.rzi.s32.f64", "(int)$1", truncated<i32, double>),
    define("cvt.rzi.u32.f64", "(unsigned)$1", truncated<u32, double>),
    define("cvt.rzi.s64.f64", "(long long)$1", truncated<i64, double>),
    define("cvt.rzi.u64.f64", "(u64)$1", truncated<u64, double>),
};

const Operator kBitsOfFloat =
    define("mov.b32", "__float_as_uint($1)", +[](float a) { return std::bit_cast<u32>(a); });
// clang-format on

const Operator& bitsOfNumber(Type real) { return kFloatOperators[real == Type::Double]; }

}  // namespace hostwarp::differential
