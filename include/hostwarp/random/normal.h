// Normal and log-normal numbers: by Box and Muller's transform from the pseudorandom generators,
// and by inverting the distribution from Sobol's, whose points must stay evenly spread.
#pragma once

#include "uniform.h"

namespace __hostwarp {

template <class State, class Result>
using IfPseudorandom = decltype(State::boxmuller_flag, Result());

constexpr float kTwoPi = 6.2831855f;

HOSTWARP_RANDOM float2 boxMuller(float uniform, float angle) {
  const float radius = sqrtf(-2 * logf(uniform));
#ifdef HOSTWARP_RANDOM_HAS_DEVICE_MATH
  return {__sinf(angle) * radius, __cosf(angle) * radius};
#else
  return {sinf(angle) * radius, cosf(angle) * radius};
#endif
}

HOSTWARP_RANDOM float2 boxMuller(unsigned first, unsigned second) {
  constexpr float step = float(kStep32) * kTwoPi;
  return boxMuller(unitFloat(first), second * step + step / 2);
}

HOSTWARP_RANDOM double2 boxMuller(double2 uniforms) {
  const double radius = sqrt(-2 * log(uniforms.x));
  double sine, cosine;
#ifdef HOSTWARP_RANDOM_HAS_DEVICE_MATH
  sincospi(2 * uniforms.y, &sine, &cosine);
#else
  sine = sin(2 * uniforms.y * M_PI), cosine = cos(2 * uniforms.y * M_PI);
#endif
  return {sine * radius, cosine * radius};
}

HOSTWARP_RANDOM float logNormal(float normal, float mean, float deviation) {
  return expf(mean + deviation * normal);
}
HOSTWARP_RANDOM double logNormal(double normal, double mean, double deviation) {
  return exp(mean + deviation * normal);
}
template <class Pair, class Real>
HOSTWARP_RANDOM Pair logNormal2(Pair normals, Real mean, Real deviation) {
  return {logNormal(normals.x, mean, deviation), logNormal(normals.y, mean, deviation)};
}
template <class Four, class Real>
HOSTWARP_RANDOM Four logNormal4(Four normals, Real mean, Real deviation) {
  return {logNormal(normals.x, mean, deviation), logNormal(normals.y, mean, deviation),
          logNormal(normals.z, mean, deviation), logNormal(normals.w, mean, deviation)};
}

// The transform gives two numbers. The state keeps the second for the next call of the same kind.
enum Spare { kNoSpare, kSpareNormal, kSpareLogNormal };

template <class Real, class DrawPair>
HOSTWARP_RANDOM Real oneOfPair(Spare kind, int& kept, Real& spare, DrawPair drawPair) {
  if (kept == kind) {
    kept = kNoSpare;
    return spare;
  }
  const auto pair = drawPair();
  kept = kind;
  spare = pair.y;
  return pair.x;
}

// The upper half is mirrored, since small probabilities are the more exact.
template <class Word>
HOSTWARP_RANDOM float normalQuantile(Word bits) {
  const unsigned word = bits >> (8 * sizeof bits - 32);
  const bool isUpper = word > 1u << 31;
  return (isUpper ? 1.4142135f : -1.4142135f) * erfcinvf(2 * unitFloat(isUpper ? ~word : word));
}

template <class Word>
HOSTWARP_RANDOM double normalQuantileDouble(Word bits) {
  constexpr int width = sizeof bits == 4 ? 32 : 53;
  constexpr double step = 1.0 / (1ull << width);
  const unsigned long long word = bits >> (8 * sizeof bits - width);
  const bool isUpper = word > 1ull << (width - 1);
  const double tail = (isUpper ? (1ull << width) - 1 - word : word) * step + step / 2;
  return (isUpper ? M_SQRT2 : -M_SQRT2) * erfcinv(2 * tail);
}

}  // namespace __hostwarp

// ---- Pairs and fours. ----

HOSTWARP_RANDOM float2 curand_normal2(curandStateMRG32k3a_t* state) {
  const float first = curand_uniform(state);
  return __hostwarp::boxMuller(first, curand_uniform(state) * __hostwarp::kTwoPi);
}
template <class State>
HOSTWARP_RANDOM __hostwarp::IfPseudorandom<State, float2> curand_normal2(State* state) {
  const unsigned first = curand(state);
  return __hostwarp::boxMuller(first, curand(state));
}

HOSTWARP_RANDOM double2 curand_normal2_double(__hostwarp::Philox* state) {
  return __hostwarp::boxMuller(curand_uniform2_double(state));
}
template <class State>
HOSTWARP_RANDOM __hostwarp::IfPseudorandom<State, double2> curand_normal2_double(State* state) {
  const double first = curand_uniform_double(state);
  return __hostwarp::boxMuller(double2{first, curand_uniform_double(state)});
}

HOSTWARP_RANDOM float4 curand_normal4(__hostwarp::Philox* state) {
  const uint4 words = curand4(state);
  const float2 first = __hostwarp::boxMuller(words.x, words.y);
  const float2 second = __hostwarp::boxMuller(words.z, words.w);
  return {first.x, first.y, second.x, second.y};
}

HOSTWARP_RANDOM double4 curand_normal4_double(__hostwarp::Philox* state) {
  const double2 first = curand_normal2_double(state), second = curand_normal2_double(state);
  return {first.x, first.y, second.x, second.y};
}

// ---- Single numbers, and the log-normal forms. ----

#define HOSTWARP_NORMALS(suffix, Real, quantile)                                                \
  template <class State>                                                                        \
  HOSTWARP_RANDOM __hostwarp::IfPseudorandom<State, Real> curand_normal##suffix(State* state) { \
    return __hostwarp::oneOfPair(__hostwarp::kSpareNormal, state->boxmuller_flag##suffix,       \
                                 state->boxmuller_extra##suffix,                                \
                                 [=] { return curand_normal2##suffix(state); });                \
  }                                                                                             \
  template <class Word>                                                                         \
  HOSTWARP_RANDOM Real curand_normal##suffix(__hostwarp::Sobol<Word>* state) {                  \
    return __hostwarp::quantile(curand(state));                                                 \
  }                                                                                             \
  template <class State>                                                                        \
  HOSTWARP_RANDOM __hostwarp::IfPseudorandom<State, Real##2> curand_log_normal2##suffix(        \
      State* state, Real mean, Real deviation) {                                                \
    return __hostwarp::logNormal2(curand_normal2##suffix(state), mean, deviation);              \
  }                                                                                             \
  HOSTWARP_RANDOM Real##4 curand_log_normal4##suffix(__hostwarp::Philox* state, Real mean,      \
                                                     Real deviation) {                          \
    return __hostwarp::logNormal4(curand_normal4##suffix(state), mean, deviation);              \
  }                                                                                             \
  template <class State>                                                                        \
  HOSTWARP_RANDOM __hostwarp::IfPseudorandom<State, Real> curand_log_normal##suffix(            \
      State* state, Real mean, Real deviation) {                                                \
    return __hostwarp::oneOfPair(__hostwarp::kSpareLogNormal, state->boxmuller_flag##suffix,    \
                                 state->boxmuller_extra##suffix, [=] {                          \
                                   return curand_log_normal2##suffix(state, mean, deviation);   \
                                 });                                                            \
  }                                                                                             \
  template <class Word>                                                                         \
  HOSTWARP_RANDOM Real curand_log_normal##suffix(__hostwarp::Sobol<Word>* state, Real mean,     \
                                                 Real deviation) {                              \
    return __hostwarp::logNormal(curand_normal##suffix(state), mean, deviation);                \
  }
HOSTWARP_NORMALS(, float, normalQuantile)
HOSTWARP_NORMALS(_double, double, normalQuantileDouble)
#undef HOSTWARP_NORMALS
