// Poisson numbers. The method depends on the mean, and changes where cuRAND's does.
#pragma once

#include "normal.h"

namespace __hostwarp {
namespace poisson {

constexpr double kLeastForRejection = 64, kMostForRejection = 4000;

// Knuth's: the number of uniform factors that keep a product above exp(-mean).
template <class State>
HOSTWARP_RANDOM unsigned byProducts(State* state, float mean) {
  unsigned count = 0;
  for (float product = expf(mean); (product *= curand_uniform(state)) > 1;) ++count;
  return count;
}

#ifdef __CUDA_ARCH__
#define HOSTWARP_ROUGH(name, instruction, onHost)         \
  HOSTWARP_RANDOM float name(float x) {                   \
    asm(instruction ".approx.ftz.f32 %0, %0;" : "+f"(x)); \
    return x;                                             \
  }
#else
#define HOSTWARP_ROUGH(name, instruction, onHost) \
  HOSTWARP_RANDOM float name(float x) { return onHost; }
#endif
HOSTWARP_ROUGH(roughInverse, "rcp", 1 / x)
HOSTWARP_ROUGH(roughInverseRoot, "rsqrt", 1 / sqrtf(x))
HOSTWARP_ROUGH(roughExp2, "ex2", exp2f(x))
HOSTWARP_ROUGH(roughLog2, "lg2", log2f(x))
#undef HOSTWARP_ROUGH

HOSTWARP_RANDOM float roughExp(float x) { return roughExp2(x * M_LOG2E); }
HOSTWARP_RANDOM float roughLog(float x) { return roughLog2(x) * M_LN2; }

// The square of a logistic curve, which is close to the gamma distribution and can be inverted.
struct Envelope {
  float mean, slope, shift;
};

HOSTWARP_RANDOM Envelope envelopeFor(float mean) {
  return {mean, 1.4324803f * roughInverseRoot(mean - 0.12400979f) + 0.00025361075f,
          0.21096735f * roughInverseRoot(mean - 1.9738116f) + 0.94201734f};
}
HOSTWARP_RANDOM float shareBelow(Envelope curve, float x) {
  const float root = 1 + roughExp(curve.slope * (curve.mean - x) - curve.shift);
  return roughInverse(root * root);
}
HOSTWARP_RANDOM float quantile(Envelope curve, float share) {
  const float exponent = curve.shift + roughLog(roughInverseRoot(share) - 1);
  return curve.mean - exponent * roughInverse(curve.slope);
}

template <class State>
HOSTWARP_RANDOM unsigned byRejection(State* state, float mean) {
  const Envelope curve = envelopeFor(mean);
  const float logMean = roughLog(mean);
  while (true) {
    const float count = floorf(quantile(curve, curand_uniform(state)));
    const float bound = 1.3f * (shareBelow(curve, count + 1) - shareBelow(curve, count));
    const float height = curand_uniform(state) * bound;
    const float chance = roughExp(count * logMean - mean - float(lgamma(count + 1.0)));
    if (height < chance && bound >= 1e-20) return count;
  }
}

HOSTWARP_RANDOM unsigned fromNormal(double normal, double mean) {
  return sqrt(mean) * normal + mean + 0.5;
}

}  // namespace poisson
}  // namespace __hostwarp

template <class State>
HOSTWARP_RANDOM __hostwarp::IfPseudorandom<State, unsigned> curand_poisson(State* state,
                                                                           double mean) {
  using namespace __hostwarp::poisson;
  if (mean < kLeastForRejection) return byProducts(state, mean);
  if (mean > kMostForRejection) return fromNormal(curand_normal_double(state), mean);
  return byRejection(state, mean);
}

HOSTWARP_RANDOM uint4 curand_poisson4(__hostwarp::Philox* state, double mean) {
  using namespace __hostwarp::poisson;
  if (mean > kMostForRejection) {
    const double4 normals = curand_normal4_double(state);
    return {fromNormal(normals.x, mean), fromNormal(normals.y, mean), fromNormal(normals.z, mean),
            fromNormal(normals.w, mean)};
  }
  uint4 counts = {};
#pragma unroll 1
  for (int i = 0; i < 4; ++i) counts = {counts.y, counts.z, counts.w, curand_poisson(state, mean)};
  return counts;
}
