// Uniform numbers in (0, 1].
#pragma once

#include "mrg32k3a.h"
#include "philox.h"
#include "sobol.h"
#include "xorwow.h"

namespace __hostwarp {

using Philox = curandStatePhilox4_32_10_t;

constexpr double kStep32 = 1.0 / (1ull << 32), kStep53 = 1.0 / (1ull << 53);

HOSTWARP_RANDOM float unitFloat(unsigned word) {
  return word * float(kStep32) + float(kStep32 / 2);
}
HOSTWARP_RANDOM float unitFloat(unsigned long long word) { return unitFloat(unsigned(word >> 32)); }

HOSTWARP_RANDOM double unitDouble(unsigned word) { return word * kStep32 + kStep32; }
HOSTWARP_RANDOM double unitDouble(unsigned long long word) {
  return (word >> 11) * kStep53 + kStep53 / 2;
}
HOSTWARP_RANDOM double unitDouble(unsigned low, unsigned high) {
  return unitDouble((unsigned long long)high << 32 ^ (unsigned long long)low << 11);
}

}  // namespace __hostwarp

HOSTWARP_RANDOM double curand_uniform_double(curandStateXORWOW_t* state) {
  const unsigned low = curand(state);
  return __hostwarp::unitDouble(low, curand(state));
}
HOSTWARP_RANDOM double curand_uniform_double(curandStateMRG32k3a_t* state) {
  return __hostwarp::mrg::unitOf(__hostwarp::mrg::next(state));
}
template <class State>
HOSTWARP_RANDOM auto curand_uniform_double(State* state) -> decltype(curand(state), 0.0) {
  return __hostwarp::unitDouble(curand(state));
}

HOSTWARP_RANDOM float curand_uniform(curandStateMRG32k3a_t* state) {
  return curand_uniform_double(state);
}
template <class State>
HOSTWARP_RANDOM auto curand_uniform(State* state) -> decltype(curand(state), 0.0f) {
  return __hostwarp::unitFloat(curand(state));
}

HOSTWARP_RANDOM float4 curand_uniform4(__hostwarp::Philox* state) {
  using __hostwarp::unitFloat;
  const uint4 words = curand4(state);
  return {unitFloat(words.x), unitFloat(words.y), unitFloat(words.z), unitFloat(words.w)};
}

HOSTWARP_RANDOM double2 curand_uniform2_double(__hostwarp::Philox* state) {
  const uint4 words = curand4(state);
  return {__hostwarp::unitDouble(words.x, words.y), __hostwarp::unitDouble(words.z, words.w)};
}

HOSTWARP_RANDOM double4 curand_uniform4_double(__hostwarp::Philox* state) {
  const double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
  return {first.x, first.y, second.x, second.y};
}
