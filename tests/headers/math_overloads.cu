// On floats, each function of <cmath> is the one whose name ends in f, with or without std::.
#include <cassert>
#include <cmath>
#include <type_traits>

#define SAME(name, ...)                                                                       \
  static_assert(std::is_same_v<decltype(name(__VA_ARGS__)), decltype(name##f(__VA_ARGS__))>); \
  assert(name(__VA_ARGS__) == name##f(__VA_ARGS__));                                          \
  assert(std::name(__VA_ARGS__) == name##f(__VA_ARGS__));

// clang-format off
__global__ void compare(float small, float large) {
  SAME(acos, small) SAME(acosh, large) SAME(asin, small) SAME(asinh, large) SAME(atan, large)
  SAME(atanh, small) SAME(cbrt, large) SAME(ceil, large) SAME(cos, large) SAME(cosh, large)
  SAME(erf, small) SAME(erfc, small) SAME(exp, large) SAME(exp2, large) SAME(expm1, small)
  SAME(fabs, -large) SAME(floor, large) SAME(ilogb, large) SAME(lgamma, large) SAME(llrint, large)
  SAME(llround, large) SAME(log, large) SAME(log10, large) SAME(log1p, small) SAME(log2, large)
  SAME(logb, large) SAME(lrint, large) SAME(lround, large) SAME(nearbyint, large) SAME(rint, large)
  SAME(round, large) SAME(sin, large) SAME(sinh, large) SAME(sqrt, large) SAME(tan, large)
  SAME(tanh, small) SAME(tgamma, large) SAME(trunc, large)

  SAME(atan2, small, large) SAME(copysign, small, -large) SAME(fdim, large, small)
  SAME(fmax, small, large) SAME(fmin, small, large) SAME(fmod, large, small)
  SAME(hypot, small, large) SAME(nextafter, small, large) SAME(pow, small, large)
  SAME(remainder, large, small) SAME(fma, small, large, small)
  SAME(ldexp, large, 3) SAME(scalbn, large, 3) SAME(scalbln, large, 3L)

  int exponent;
  float whole;
  SAME(frexp, large, &exponent) SAME(modf, large, &whole) SAME(remquo, large, small, &exponent)
}
// clang-format on

int main() {
  compare<<<1, 1>>>(0.3f, 4.5f);
  return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}
