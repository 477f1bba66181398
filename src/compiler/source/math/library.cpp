// The __nv_ functions that clang's CUDA headers call, but for those that are one PTX instruction.
// Built to bitcode, which hostwarp-cc links into what it compiles.
#include "algebraic.h"
#include "bessel.h"
#include "exponential.h"
#include "statistical.h"
#include "trigonometric.h"

namespace math = hostwarp::math;
using LongLong = long long;
using ULongLong = unsigned long long;

// The back end gives such a float the GPU's NaN, however its bits were put together.
static float asArithmetic(float x) { return __builtin_canonicalizef(x); }
static double asArithmetic(double x) { return x; }

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define EXPORT(Result, name, parameters, ...) \
  extern "C" [[gnu::flatten]] Result __nv_##name parameters { return __VA_ARGS__; }

// Defines the double and the float form. In the arguments, Real is the type of each.
#define BOTH(Result, name, parameters, ...)                                                    \
  namespace doubles { using Real = double; EXPORT(Result, name, parameters, __VA_ARGS__) }     \
  namespace floats { using Real = float; EXPORT(Result, name##f, parameters, __VA_ARGS__) }
#define UNARY(name) BOTH(Real, name, (Real x), asArithmetic(math::name(x)))
#define BINARY(name) BOTH(Real, name, (Real x, Real y), asArithmetic(math::name(x, y)))
#define NORMS(prefix, reciprocal)                                                              \
  BOTH(Real, prefix##hypot, (Real x, Real y), math::normOf<reciprocal>(x, y))                  \
  BOTH(Real, prefix##norm3d, (Real x, Real y, Real z), math::normOf<reciprocal>(x, y, z))      \
  BOTH(Real, prefix##norm4d, (Real x, Real y, Real z, Real w), math::normOf<reciprocal>(x, y, z, w)) \
  BOTH(Real, prefix##norm, (int count, const Real* parts), math::norm<reciprocal>(count, parts))
#define BESSEL(order)                                                        \
  BOTH(Real, j##order, (Real x), math::besselJ(order, x))                    \
  BOTH(Real, y##order, (Real x), math::besselY(order, x))                    \
  BOTH(Real, cyl_bessel_i##order, (Real x), math::besselI(order, x))

UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1)
UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) BINARY(pow)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(sinpi) UNARY(cospi)
UNARY(asin) UNARY(acos) UNARY(atan) BINARY(atan2)
UNARY(erf) UNARY(erfc) UNARY(erfcx) UNARY(erfinv) UNARY(erfcinv) UNARY(normcdf) UNARY(normcdfinv)
UNARY(tgamma) UNARY(lgamma) BESSEL(0) BESSEL(1)
UNARY(cbrt) UNARY(rcbrt) NORMS(, false) NORMS(r, true)
UNARY(round) UNARY(logb)
BINARY(fmod) BINARY(remainder) BINARY(fdim) BINARY(nextafter)

BOTH(Real, fabs, (Real x), math::fabs(x))
BOTH(Real, copysign, (Real x, Real y), math::copysign(x, y))
BOTH(void, sincos, (Real x, Real* sin, Real* cos), math::sincos(x, sin, cos))
BOTH(void, sincospi, (Real x, Real* sin, Real* cos), math::sincospi(x, sin, cos))
BOTH(Real, jn, (int order, Real x), math::jn(order, x))
BOTH(Real, yn, (int order, Real x), math::yn(order, x))
BOTH(Real, powi, (Real x, int exponent), math::powi(x, exponent))
BOTH(Real, ldexp, (Real x, int exponent), math::ldexp(x, exponent))
BOTH(Real, scalbn, (Real x, int exponent), math::ldexp(x, exponent))
BOTH(Real, frexp, (Real x, int* exponent), math::frexp(x, exponent))
BOTH(Real, modf, (Real x, Real* whole), math::modf(x, whole))
BOTH(Real, remquo, (Real x, Real y, int* quotient), math::remquo(x, y, quotient))
BOTH(int, ilogb, (Real x), math::ilogb(x))
BOTH(LongLong, llround, (Real x), math::round(x))
EXPORT(float, frsqrt_rn, (float x), 1 / math::sqrt(double{x}))

// hostwarp-cc replaces these two by PTX.
extern "C" [[gnu::weak]] float __nv_fast_sinf(float x);
extern "C" [[gnu::weak]] float __nv_fast_cosf(float x);
EXPORT(void, fast_sincosf, (float x, float* sin, float* cos), *sin = __nv_fast_sinf(x), void(*cos = __nv_fast_cosf(x)))

EXPORT(int, isnand, (double x), math::isNan(x))
EXPORT(int, isnanf, (float x), math::isNan(x))
EXPORT(int, isinfd, (double x), __builtin_isinf(x))
EXPORT(int, isinff, (float x), __builtin_isinf(x))
EXPORT(int, isfinited, (double x), math::isFinite(x))
EXPORT(int, finitef, (float x), math::isFinite(x))
EXPORT(int, signbitd, (double x), math::hasMinus(x))
EXPORT(int, signbitf, (float x), math::hasMinus(x))

// These could be PTX too, but the optimiser gains from seeing through them.
EXPORT(int, float_as_int, (float x), math::bitsOf(x))
EXPORT(unsigned, float_as_uint, (float x), math::bitsOf(x))
EXPORT(float, int_as_float, (int x), math::fromBits<float>(x))
EXPORT(float, uint_as_float, (unsigned x), math::fromBits<float>(x))
EXPORT(LongLong, double_as_longlong, (double x), math::bitsOf(x))
EXPORT(double, longlong_as_double, (LongLong x), math::fromBits<double>(x))
EXPORT(int, double2hiint, (double x), math::bitsOf(x) >> 32)
EXPORT(int, double2loint, (double x), math::bitsOf(x))
EXPORT(double, hiloint2double, (unsigned high, unsigned low), math::fromBits<double>(ULongLong{high} << 32 | low))

#define EXTREMES(prefix, Integer)                                              \
  EXPORT(Integer, prefix##min, (Integer a, Integer b), math::atMost(a, b))     \
  EXPORT(Integer, prefix##max, (Integer a, Integer b), math::atLeast(a, b))
#define AVERAGES(prefix, Integer)                                                    \
  EXPORT(Integer, prefix##hadd, (Integer a, Integer b), (a & b) + ((a ^ b) >> 1))    \
  EXPORT(Integer, prefix##rhadd, (Integer a, Integer b), (a | b) - ((a ^ b) >> 1))
EXTREMES(, int) EXTREMES(u, unsigned) EXTREMES(ll, LongLong) EXTREMES(ull, ULongLong)
AVERAGES(, int) AVERAGES(u, unsigned)
EXPORT(int, abs, (int x), x < 0 ? 0u - x : x)
EXPORT(LongLong, llabs, (LongLong x), x < 0 ? 0ull - x : x)
EXPORT(int, popc, (unsigned x), __builtin_popcount(x))
EXPORT(int, popcll, (ULongLong x), __builtin_popcountll(x))
EXPORT(int, clz, (unsigned x), x ? __builtin_clz(x) : 32)
EXPORT(int, clzll, (ULongLong x), x ? __builtin_clzll(x) : 64)
EXPORT(int, ffs, (int x), __builtin_ffs(x))
EXPORT(int, ffsll, (LongLong x), __builtin_ffsll(x))

// What the slot of a pure virtual or deleted function points to.
extern "C" void __cxa_pure_virtual() { __builtin_trap(); }
extern "C" void __cxa_deleted_virtual() { __builtin_trap(); }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
