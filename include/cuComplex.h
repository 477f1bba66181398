/* Complex numbers, for C, C++ and kernels. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_functions.h"

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

/* clang-format off */
#define HOSTWARP_INLINE static __inline__ __host__ __device__
#define HOSTWARP_COMPLEX(Complex, Real, f)                                                   \
  HOSTWARP_INLINE Complex make_##Complex(Real re, Real im) { return make_##Real##2(re, im); } \
  HOSTWARP_INLINE Real cuCreal##f(Complex a) { return a.x; }                                 \
  HOSTWARP_INLINE Real cuCimag##f(Complex a) { return a.y; }                                 \
  HOSTWARP_INLINE Real cuCabs##f(Complex a) { return hypot##f(a.x, a.y); }                   \
  HOSTWARP_INLINE Complex cuConj##f(Complex a) { return make_##Complex(a.x, -a.y); }         \
  HOSTWARP_INLINE Complex cuCadd##f(Complex a, Complex b) {                                  \
    return make_##Complex(a.x + b.x, a.y + b.y);                                             \
  }                                                                                          \
  HOSTWARP_INLINE Complex cuCsub##f(Complex a, Complex b) {                                  \
    return make_##Complex(a.x - b.x, a.y - b.y);                                             \
  }                                                                                          \
  HOSTWARP_INLINE Complex cuCmul##f(Complex a, Complex b) {                                  \
    return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                     \
  }                                                                                          \
  HOSTWARP_INLINE Complex cuCfma##f(Complex a, Complex b, Complex c) {                       \
    return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);         \
  }                                                                                          \
  /* Scaling first keeps the divisor's square in range. */                                   \
  HOSTWARP_INLINE Complex cuCdiv##f(Complex a, Complex b) {                                  \
    const Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                    \
    const Complex top = make_##Complex(a.x * scale, a.y * scale);                            \
    const Complex bottom = make_##Complex(b.x * scale, b.y * scale);                         \
    const Complex product = cuCmul##f(top, cuConj##f(bottom));                               \
    const Real norm = bottom.x * bottom.x + bottom.y * bottom.y;                             \
    return make_##Complex(product.x / norm, product.y / norm);                               \
  }
HOSTWARP_COMPLEX(cuFloatComplex, float, f)
HOSTWARP_COMPLEX(cuDoubleComplex, double, )

HOSTWARP_INLINE cuComplex make_cuComplex(float re, float im) { return make_float2(re, im); }
HOSTWARP_INLINE cuDoubleComplex cuComplexFloatToDouble(cuComplex a) { return make_double2(a.x, a.y); }
HOSTWARP_INLINE cuComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return make_float2((float)a.x, (float)a.y);
}
#undef HOSTWARP_COMPLEX
#undef HOSTWARP_INLINE
/* clang-format on */

#endif
