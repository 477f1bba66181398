// Arithmetic on the types of sixteen_bit_types.inc, whose macros it uses and then undefines.
// HW_OPERATORS and HW_PAIR_OPERATORS say whether to overload C++'s operators.
// clang-format off

// A pair's function applies the single one to both halves.
#define HW_PAIR1(pair, single) \
  HOSTWARP_ANYWHERE HW_TWO pair(HW_TWO a) { return {single(a.x), single(a.y)}; }
#define HW_PAIR2(pair, single) \
  HOSTWARP_ANYWHERE HW_TWO pair(HW_TWO a, HW_TWO b) { return {single(a.x, b.x), single(a.y, b.y)}; }
#define HW_PAIR3(pair, single)                                  \
  HOSTWARP_ANYWHERE HW_TWO pair(HW_TWO a, HW_TWO b, HW_TWO c) { \
    return {single(a.x, b.x, c.x), single(a.y, b.y, c.y)};      \
  }

HOSTWARP_ANYWHERE bool __hisnan(HW_ONE a) { return (HW_BITS(a) & ~HW_FORMAT::kSign) > HW_FORMAT::kLargest + 1; }

namespace __hostwarp {
// An integer in the same order as the number. Compared as floats, subnormals would obey -ftz.
HOSTWARP_ANYWHERE int ordinal(HW_ONE a) {
  const int size = HW_BITS(a) & ~HW_FORMAT::kSign;
  return HW_BITS(a) & HW_FORMAT::kSign ? -size : size;
}
HOSTWARP_ANYWHERE HW_ONE clampToUnit(HW_ONE a) {
  return __hisnan(a) || ordinal(a) <= 0 ? HW_FROM_BITS(0) : HW_FLOAT(a) >= 1 ? HW_ROUND(1) : a;
}
}  // namespace __hostwarp

#define HW_EXACT(name, opcode, sign)                                                   \
  HOSTWARP_ANYWHERE HW_ONE name(HW_ONE a, HW_ONE b) {                                  \
    unsigned short bits;                                                               \
    HOSTWARP_COMPUTE(bits, HW_FORMAT::encode(double(HW_FLOAT(a)) sign HW_FLOAT(b)),    \
                     opcode "." HW_PTX " %0, %1, %2;" : "=h"(bits) : "h"(HW_BITS(a)), "h"(HW_BITS(b))); \
    return HW_FROM_BITS(bits);                                                         \
  }
#define HW_ARITHMETIC(name, sign)                              \
  HW_EXACT(__h##name, #name, sign)                             \
  HW_EXACT(__h##name##_rn, #name ".rn", sign)                  \
  HOSTWARP_ANYWHERE HW_ONE __h##name##_sat(HW_ONE a, HW_ONE b) { \
    return __hostwarp::clampToUnit(__h##name##_rn(a, b));      \
  }                                                            \
  HW_PAIR2(__h##name##2, __h##name)                            \
  HW_PAIR2(__h##name##2_rn, __h##name##_rn)                    \
  HW_PAIR2(__h##name##2_sat, __h##name##_sat)
HW_ARITHMETIC(add, +)
HW_ARITHMETIC(sub, -)
HW_ARITHMETIC(mul, *)

HOSTWARP_ANYWHERE HW_ONE __hfma(HW_ONE a, HW_ONE b, HW_ONE c) {
  unsigned short bits;
  HOSTWARP_COMPUTE(bits, HW_FORMAT::encode(double(HW_FLOAT(a)) * HW_FLOAT(b) + HW_FLOAT(c)),
                   "fma.rn." HW_PTX " %0, %1, %2, %3;"
                   : "=h"(bits) : "h"(HW_BITS(a)), "h"(HW_BITS(b)), "h"(HW_BITS(c)));
  return HW_FROM_BITS(bits);
}
HOSTWARP_ANYWHERE HW_ONE __hfma_sat(HW_ONE a, HW_ONE b, HW_ONE c) { return __hostwarp::clampToUnit(__hfma(a, b, c)); }
HOSTWARP_ANYWHERE HW_ONE __hfma_relu(HW_ONE a, HW_ONE b, HW_ONE c) {
  const HW_ONE sum = __hfma(a, b, c);
  return !__hisnan(sum) && __hostwarp::ordinal(sum) <= 0 ? HW_FROM_BITS(0) : sum;
}
HOSTWARP_ANYWHERE HW_ONE __hdiv(HW_ONE a, HW_ONE b) { return HW_ROUND(HW_FLOAT(a) / HW_FLOAT(b)); }
HOSTWARP_ANYWHERE HW_ONE __hneg(HW_ONE a) { return HW_FROM_BITS(HW_BITS(a) ^ HW_FORMAT::kSign); }
HOSTWARP_ANYWHERE HW_ONE __habs(HW_ONE a) { return HW_FROM_BITS(HW_BITS(a) & ~HW_FORMAT::kSign); }
HW_PAIR3(__hfma2, __hfma)
HW_PAIR3(__hfma2_sat, __hfma_sat)
HW_PAIR3(__hfma2_relu, __hfma_relu)
HW_PAIR2(__h2div, __hdiv)
HW_PAIR1(__hneg2, __hneg)
HW_PAIR1(__habs2, __habs)

// Multiplies and adds complex numbers.
HOSTWARP_ANYWHERE HW_TWO __hcmadd(HW_TWO a, HW_TWO b, HW_TWO c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

// ---- Comparisons. ----

HOSTWARP_ANYWHERE HW_TWO __hisnan2(HW_TWO a) { return {HW_ROUND(__hisnan(a.x)), HW_ROUND(__hisnan(a.y))}; }
HOSTWARP_ANYWHERE int __hisinf(HW_ONE a) {
  return HW_BITS(__habs(a)) != HW_FORMAT::kLargest + 1 ? 0 : HW_FLOAT(a) < 0 ? -1 : 1;
}

#define HW_TEST(name, relation, ifNan)                                          \
  HOSTWARP_ANYWHERE bool __h##name(HW_ONE left, HW_ONE right) {                 \
    if (__hisnan(left) || __hisnan(right)) return ifNan;                        \
    return __hostwarp::ordinal(left) relation __hostwarp::ordinal(right);       \
  }                                                                             \
  HOSTWARP_ANYWHERE bool __hb##name##2(HW_TWO a, HW_TWO b) {                    \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                          \
  }                                                                             \
  HOSTWARP_ANYWHERE HW_TWO __h##name##2(HW_TWO a, HW_TWO b) {                   \
    return {HW_ROUND(__h##name(a.x, b.x)), HW_ROUND(__h##name(a.y, b.y))};      \
  }                                                                             \
  HOSTWARP_ANYWHERE unsigned __h##name##2_mask(HW_TWO a, HW_TWO b) {            \
    return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u;   \
  }
#define HW_TESTS(name, relation) HW_TEST(name, relation, false) HW_TEST(name##u, relation, true)
HW_TESTS(eq, ==)
HW_TESTS(ne, !=)
HW_TESTS(lt, <)
HW_TESTS(le, <=)
HW_TESTS(gt, >)
HW_TESTS(ge, >=)

// Of equal values only zeros differ, and `zeros` merges their signs so that -0 is the lesser.
#define HW_EXTREME(name, beats, zeros)                                               \
  HOSTWARP_ANYWHERE HW_ONE __h##name##_nan(HW_ONE a, HW_ONE b) {                     \
    if (__hisnan(a) || __hisnan(b)) return HW_FROM_BITS(HW_FORMAT::kNan);            \
    return __heq(a, b) ? HW_FROM_BITS(HW_BITS(a) zeros HW_BITS(b)) : beats(a, b) ? a : b; \
  }                                                                                  \
  HOSTWARP_ANYWHERE HW_ONE __h##name(HW_ONE a, HW_ONE b) {                           \
    return __h##name##_nan(__hisnan(a) ? b : a, __hisnan(b) ? a : b);                \
  }                                                                                  \
  HW_PAIR2(__h##name##2, __h##name)                                                  \
  HW_PAIR2(__h##name##2_nan, __h##name##_nan)
HW_EXTREME(min, __hlt, |)
HW_EXTREME(max, __hgt, &)

// ---- Functions, through single precision. ----

#define HW_FUNCTION(name, ...)                     \
  HOSTWARP_ANYWHERE HW_ONE h##name(HW_ONE value) { \
    const float x = HW_FLOAT(value);               \
    return HW_ROUND(__VA_ARGS__);                  \
  }                                                \
  HW_PAIR1(h2##name, h##name)
HW_FUNCTION(trunc, truncf(x))
HW_FUNCTION(ceil, ceilf(x))
HW_FUNCTION(floor, floorf(x))
HW_FUNCTION(rint, rintf(x))
HW_FUNCTION(sqrt, sqrtf(x))
HW_FUNCTION(rsqrt, 1 / sqrtf(x))
HW_FUNCTION(rcp, 1 / x)
HW_FUNCTION(log, logf(x))
HW_FUNCTION(log2, log2f(x))
HW_FUNCTION(log10, log10f(x))
HW_FUNCTION(exp, expf(x))
HW_FUNCTION(exp2, exp2f(x))
HW_FUNCTION(exp10, exp10f(x))
HW_FUNCTION(sin, sinf(x))
HW_FUNCTION(cos, cosf(x))
HW_FUNCTION(tanh, tanhf(x))
HW_FUNCTION(tanh_approx, tanhf(x))

// ---- Operators. ----

#define HW_BINARY(Value, sign, function)                                                            \
  HOSTWARP_ANYWHERE Value operator sign(const Value& a, const Value& b) { return function(a, b); }  \
  HOSTWARP_ANYWHERE Value& operator sign##=(Value& a, const Value& b) { return a = function(a, b); }
#define HW_STEP(Value, sign, function, one)                                           \
  HOSTWARP_ANYWHERE Value& operator sign(Value& a) { return a = function(a, one); }   \
  HOSTWARP_ANYWHERE Value operator sign(Value& a, int) { const Value old = a; sign a; return old; }
#define HW_RELATION(Value, sign, function) \
  HOSTWARP_ANYWHERE bool operator sign(const Value& a, const Value& b) { return function(a, b); }
#define HW_OVERLOADS(Value, width, test, divide, one)                               \
  HW_BINARY(Value, +, __hadd##width)                                                \
  HW_BINARY(Value, -, __hsub##width)                                                \
  HW_BINARY(Value, *, __hmul##width)                                                \
  HW_BINARY(Value, /, divide)                                                       \
  HW_STEP(Value, ++, __hadd##width, one)                                            \
  HW_STEP(Value, --, __hsub##width, one)                                            \
  HOSTWARP_ANYWHERE Value operator+(const Value& a) { return a; }                   \
  HOSTWARP_ANYWHERE Value operator-(const Value& a) { return __hneg##width(a); }    \
  HW_RELATION(Value, ==, test##eq##width)                                           \
  HW_RELATION(Value, !=, test##neu##width)                                          \
  HW_RELATION(Value, <, test##lt##width)                                            \
  HW_RELATION(Value, <=, test##le##width)                                           \
  HW_RELATION(Value, >, test##gt##width)                                            \
  HW_RELATION(Value, >=, test##ge##width)
#if HW_OPERATORS
HW_OVERLOADS(HW_ONE, , __h, __hdiv, HW_ROUND(1))
#endif
#if HW_PAIR_OPERATORS
HW_OVERLOADS(HW_TWO, 2, __hb, __h2div, HW_NAME(__float2, 2_rn)(1))
#endif

// ---- Moving values between threads and memory. ----

#ifdef __CUDACC__
#define HW_SHUFFLE(Value, Bits, name, Lane)                                                       \
  HOSTWARP_DEVICE Value name(unsigned members, Value value, Lane lane, int width = warpSize) {    \
    const unsigned word = __builtin_bit_cast(Bits, value);                                        \
    return __builtin_bit_cast(Value, (Bits)name(members, word, lane, width));                     \
  }
#define HW_LOAD(Value, name) HOSTWARP_DEVICE Value name(const Value* from) { return *from; }
#define HW_MOVES(Value, Bits, type, constraint)                                        \
  HW_SHUFFLE(Value, Bits, __shfl_sync, int)                                            \
  HW_SHUFFLE(Value, Bits, __shfl_up_sync, unsigned)                                    \
  HW_SHUFFLE(Value, Bits, __shfl_down_sync, unsigned)                                  \
  HW_SHUFFLE(Value, Bits, __shfl_xor_sync, int)                                        \
  HW_LOAD(Value, __ldg)                                                                \
  HW_LOAD(Value, __ldcg)                                                               \
  HW_LOAD(Value, __ldcs)                                                               \
  HOSTWARP_DEVICE Value __ldcv(const Value* from) {                                    \
    return __builtin_bit_cast(Value, __ldcv(reinterpret_cast<const Bits*>(from)));     \
  }                                                                                    \
  HOSTWARP_DEVICE void __stwt(Value* to, Value value) { *to = value; }                 \
  HOSTWARP_DEVICE Value atomicAdd(Value* address, Value value) {                       \
    Bits bits = __builtin_bit_cast(Bits, value);                                       \
    asm volatile(HOSTWARP_FOR_EVERY_DEVICE "atom.add.noftz." type " %0, [%1], %0;"     \
                 : "+" constraint(bits) : "l"(address) : "memory");                    \
    return __builtin_bit_cast(Value, bits);                                            \
  }
HW_MOVES(HW_ONE, unsigned short, HW_PTX, "h")
HW_MOVES(HW_TWO, unsigned, HW_PTX "x2", "r")
#endif

// clang-format on

#undef HW_PAIR1
#undef HW_PAIR2
#undef HW_PAIR3
#undef HW_EXACT
#undef HW_ARITHMETIC
#undef HW_TEST
#undef HW_TESTS
#undef HW_EXTREME
#undef HW_FUNCTION
#undef HW_BINARY
#undef HW_STEP
#undef HW_RELATION
#undef HW_OVERLOADS
#undef HW_SHUFFLE
#undef HW_LOAD
#undef HW_MOVES
#undef HW_BITS
#undef HW_FROM_BITS
#undef HW_FLOAT
#undef HW_ROUND
#undef HW_OTHER
#undef HW_ONE
#undef HW_TWO
#undef HW_ONE_RAW
#undef HW_TWO_RAW
#undef HW_NAME
#undef HW_FORMAT
#undef HW_PTX
#undef HW_CONVERSIONS
#undef HW_OPERATORS
#undef HW_PAIR_OPERATORS
