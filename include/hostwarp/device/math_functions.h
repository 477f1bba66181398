// What CUDA adds to <math.h>, beyond the device functions that clang declares.
#pragma once

// clang-format off

// ---- min and max, for both sides. Mixed operands convert as they do in arithmetic. ----

#define HOSTWARP_MIN_MAX(qualifiers, Result, Left, Right)                                       \
  qualifiers Result min(Left a, Right b) { return b < a ? b : a; }                            \
  qualifiers Result max(Left a, Right b) { return b > a ? b : a; }
#define HOSTWARP_UNSIGNED_MIN_MAX(Signed)                                          \
  HOSTWARP_MIN_MAX(HOSTWARP_BOTH, unsigned Signed, unsigned Signed, unsigned Signed) \
  HOSTWARP_MIN_MAX(HOSTWARP_BOTH, unsigned Signed, unsigned Signed, Signed)        \
  HOSTWARP_MIN_MAX(HOSTWARP_BOTH, unsigned Signed, Signed, unsigned Signed)
#define HOSTWARP_FLOAT_MIN_MAX(Result, Left, Right, suffix)                 \
  HOSTWARP_BOTH Result min(Left a, Right b) { return fmin##suffix(Result(a), Result(b)); } \
  HOSTWARP_BOTH Result max(Left a, Right b) { return fmax##suffix(Result(a), Result(b)); }
HOSTWARP_MIN_MAX(static inline, int, int, int)
HOSTWARP_MIN_MAX(HOSTWARP_BOTH, long, long, long)
HOSTWARP_MIN_MAX(HOSTWARP_BOTH, long long, long long, long long)
HOSTWARP_UNSIGNED_MIN_MAX(int)
HOSTWARP_UNSIGNED_MIN_MAX(long)
HOSTWARP_UNSIGNED_MIN_MAX(long long)
HOSTWARP_FLOAT_MIN_MAX(float, float, float, f)
HOSTWARP_FLOAT_MIN_MAX(double, double, double, )
HOSTWARP_FLOAT_MIN_MAX(double, float, double, )
HOSTWARP_FLOAT_MIN_MAX(double, double, float, )
#undef HOSTWARP_FLOAT_MIN_MAX
#undef HOSTWARP_UNSIGNED_MIN_MAX
#undef HOSTWARP_MIN_MAX

#define HOSTWARP_NAMED_MIN_MAX(prefix, Value)                             \
  static inline Value prefix##min(Value a, Value b) { return min(a, b); } \
  static inline Value prefix##max(Value a, Value b) { return max(a, b); }
HOSTWARP_NAMED_MIN_MAX(u, unsigned)
HOSTWARP_NAMED_MIN_MAX(ll, long long)
HOSTWARP_NAMED_MIN_MAX(ull, unsigned long long)
#undef HOSTWARP_NAMED_MIN_MAX

// ---- Host forms of CUDA's extra functions, computed in long double. ----

namespace __hostwarp {

constexpr long double kPi = 3.14159265358979323846264338327950288L;

inline long double sinOfHalfTurns(long double x) {
  const long double r = remainderl(x, 2);
  return sinl(kPi * (fabsl(r) > 0.5L ? copysignl(1, r) - r : r));
}

inline long double scaledErfc(long double x) {
  if (x < 100) return erfcl(x) * expl(x * x);
  const long double t = 1 / (2 * x * x);
  return (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t)))) / (x * sqrtl(kPi));
}

// The x with erf(x) = value and erfc(x) = rest. Newton's method falls to it from a bound above.
inline long double inverseErf(long double value, long double rest) {
  if (rest > 1 || value < 0) return -inverseErf(-value, 2 - rest);
  if (!(rest > 0)) return rest == 0 ? HUGE_VALL : NAN;
  long double x = rest < 0.5L ? sqrtl(-logl(rest)) : value;
  for (int step = 0; step < 8 && x != 0; ++step)
    x += sqrtl(kPi) / 2 * (rest < 0.5L ? logl(erfcl(x) / rest) * scaledErfc(x)
                                       : (value - erfl(x)) * expl(x * x));
  return x;
}

}  // namespace __hostwarp

#define HOSTWARP_HOST_MATH(name, ...)                                                          \
  static inline double name(double argument) { const long double x = argument; return __VA_ARGS__; } \
  static inline float name##f(float argument) { return name(double(argument)); }
#if !__GLIBC_PREREQ(2, 41)
HOSTWARP_HOST_MATH(sinpi, __hostwarp::sinOfHalfTurns(x))
HOSTWARP_HOST_MATH(cospi, __hostwarp::sinOfHalfTurns(0.5L - fabsl(remainderl(x, 2))))
#endif
#if !__GLIBC_PREREQ(2, 42)
HOSTWARP_HOST_MATH(rsqrt, 1 / sqrtl(x))
#endif
HOSTWARP_HOST_MATH(rcbrt, 1 / cbrtl(x))
HOSTWARP_HOST_MATH(erfcx, __hostwarp::scaledErfc(x))
HOSTWARP_HOST_MATH(erfinv, __hostwarp::inverseErf(x, 1 - x))
HOSTWARP_HOST_MATH(erfcinv, __hostwarp::inverseErf(1 - x, x))
HOSTWARP_HOST_MATH(normcdf, erfcl(-x / sqrtl(2)) / 2)
HOSTWARP_HOST_MATH(normcdfinv, -sqrtl(2) * __hostwarp::inverseErf(1 - 2 * x, 2 * x))
#undef HOSTWARP_HOST_MATH

static inline void sincospi(double x, double* sine, double* cosine) { *sine = sinpi(x), *cosine = cospi(x); }
static inline void sincospif(float x, float* sine, float* cosine) { *sine = sinpif(x), *cosine = cospif(x); }

// ---- Single-precision overloads of the functions that C++ does not overload. ----

#define HOSTWARP_FLOAT_OVERLOAD(name) HOSTWARP_BOTH float name(float x) { return name##f(x); }
HOSTWARP_FLOAT_OVERLOAD(rsqrt)
HOSTWARP_FLOAT_OVERLOAD(rcbrt)
HOSTWARP_FLOAT_OVERLOAD(exp10)
HOSTWARP_FLOAT_OVERLOAD(sinpi)
HOSTWARP_FLOAT_OVERLOAD(cospi)
HOSTWARP_FLOAT_OVERLOAD(erfcx)
HOSTWARP_FLOAT_OVERLOAD(erfinv)
HOSTWARP_FLOAT_OVERLOAD(erfcinv)
HOSTWARP_FLOAT_OVERLOAD(normcdf)
HOSTWARP_FLOAT_OVERLOAD(normcdfinv)
HOSTWARP_FLOAT_OVERLOAD(j0)
HOSTWARP_FLOAT_OVERLOAD(j1)
HOSTWARP_FLOAT_OVERLOAD(y0)
HOSTWARP_FLOAT_OVERLOAD(y1)
#undef HOSTWARP_FLOAT_OVERLOAD
HOSTWARP_BOTH float jn(int order, float x) { return jnf(order, x); }
HOSTWARP_BOTH float yn(int order, float x) { return ynf(order, x); }
HOSTWARP_BOTH void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
HOSTWARP_BOTH void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
HOSTWARP_DEVICE float cyl_bessel_i0(float x) { return cyl_bessel_i0f(x); }
HOSTWARP_DEVICE float cyl_bessel_i1(float x) { return cyl_bessel_i1f(x); }

// ---- The single-precision overloads of C++11, which clang declares and does not define. ----

#define HOSTWARP_FLOAT_FORM(Result, name, parameters, arguments) \
  HOSTWARP_DEVICE Result name parameters { return name##f arguments; }
HOSTWARP_FLOAT_FORM(float, acosh, (float x), (x))
HOSTWARP_FLOAT_FORM(float, asinh, (float x), (x))
HOSTWARP_FLOAT_FORM(float, atanh, (float x), (x))
HOSTWARP_FLOAT_FORM(float, cbrt, (float x), (x))
HOSTWARP_FLOAT_FORM(float, erf, (float x), (x))
HOSTWARP_FLOAT_FORM(float, erfc, (float x), (x))
HOSTWARP_FLOAT_FORM(float, exp2, (float x), (x))
HOSTWARP_FLOAT_FORM(float, expm1, (float x), (x))
HOSTWARP_FLOAT_FORM(float, lgamma, (float x), (x))
HOSTWARP_FLOAT_FORM(float, log1p, (float x), (x))
HOSTWARP_FLOAT_FORM(float, log2, (float x), (x))
HOSTWARP_FLOAT_FORM(float, logb, (float x), (x))
HOSTWARP_FLOAT_FORM(float, nearbyint, (float x), (x))
HOSTWARP_FLOAT_FORM(float, rint, (float x), (x))
HOSTWARP_FLOAT_FORM(float, round, (float x), (x))
HOSTWARP_FLOAT_FORM(float, tgamma, (float x), (x))
HOSTWARP_FLOAT_FORM(float, trunc, (float x), (x))
HOSTWARP_FLOAT_FORM(float, copysign, (float x, float y), (x, y))
HOSTWARP_FLOAT_FORM(float, fdim, (float x, float y), (x, y))
HOSTWARP_FLOAT_FORM(float, fmax, (float x, float y), (x, y))
HOSTWARP_FLOAT_FORM(float, fmin, (float x, float y), (x, y))
HOSTWARP_FLOAT_FORM(float, hypot, (float x, float y), (x, y))
HOSTWARP_FLOAT_FORM(float, nextafter, (float x, float y), (x, y))
HOSTWARP_FLOAT_FORM(float, remainder, (float x, float y), (x, y))
HOSTWARP_FLOAT_FORM(float, fma, (float x, float y, float z), (x, y, z))
HOSTWARP_FLOAT_FORM(float, remquo, (float x, float y, int* quotient), (x, y, quotient))
HOSTWARP_FLOAT_FORM(float, scalbln, (float x, long exponent), (x, exponent))
HOSTWARP_FLOAT_FORM(float, scalbn, (float x, int exponent), (x, exponent))
HOSTWARP_FLOAT_FORM(int, ilogb, (float x), (x))
HOSTWARP_FLOAT_FORM(long, lrint, (float x), (x))
HOSTWARP_FLOAT_FORM(long, lround, (float x), (x))
HOSTWARP_FLOAT_FORM(long long, llrint, (float x), (x))
HOSTWARP_FLOAT_FORM(long long, llround, (float x), (x))
#undef HOSTWARP_FLOAT_FORM

// ---- Device functions that clang leaves out. ----

HOSTWARP_DEVICE double nan(const char* tag) { return __builtin_nan(""); }
HOSTWARP_DEVICE float nanf(const char* tag) { return __builtin_nanf(""); }
HOSTWARP_DEVICE float __tanhf(float x) {
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
}

// clang-format on
