// L'Ecuyer's MRG32k3a: the difference of two linear recurrences of order 3 ("Good parameters and
// implementations for combined multiple recursive random number generators", 1999).
#pragma once

#include "qualifiers.h"

typedef struct curandStateMRG32k3a {
  unsigned int s1[3], s2[3];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateMRG32k3a_t;

namespace __hostwarp {
namespace mrg {

// A state with its oldest word first, or a polynomial with its lowest coefficient first.
struct Triple {
  unsigned a, b, c;
};

// The next word is kA a + kB b + kC c, modulo 2^32 - kGap. As with XORWOW, n steps are x^n modulo
// the characteristic polynomial.
template <unsigned kGap, int kA, int kB, int kC>
struct Recurrence {
  using Wide = unsigned long long;
  static constexpr unsigned kModulus = 0u - kGap;

  // 2^32 is kGap, so two folds bring any number below twice the modulus, with no division.
  static __host__ __device__ constexpr Wide folded(Wide x) {
    return (x >> 32) * kGap + unsigned(x);
  }
  static __host__ __device__ constexpr unsigned wrapped(Wide x) {
    return x < kModulus ? x : x - kModulus;
  }
  static __host__ __device__ constexpr unsigned reduced(Wide x) {
    return wrapped(folded(folded(x)));
  }
  static __host__ __device__ constexpr Wide term(int factor, unsigned word) {
    return factor < 0 ? Wide(-factor) * (kModulus - word) : Wide(factor) * word;
  }

  static __host__ __device__ constexpr Triple stepped(Triple s) {
    return {s.b, s.c, reduced(term(kA, s.a) + term(kB, s.b) + term(kC, s.c))};
  }
  static __host__ __device__ constexpr Triple timesX(Triple p) {
    return {reduced(term(kA, p.c)), reduced(term(kB, p.c) + p.a), reduced(term(kC, p.c) + p.b)};
  }
  static __host__ __device__ constexpr Triple plus(Triple sum, Wide factor, Triple t) {
    return {reduced(factor * t.a + sum.a), reduced(factor * t.b + sum.b),
            reduced(factor * t.c + sum.c)};
  }
  // By Horner's rule. With `stepped` this is a jump, and with `timesX` a product.
  template <Triple kStep(Triple)>
  static __host__ __device__ constexpr Triple evaluated(Triple p, Triple start) {
    return plus(kStep(plus(kStep(plus({}, p.c, start)), p.b, start)), p.a, start);
  }
  static __host__ __device__ constexpr Triple squared(Triple p, int times) {
    return times == 0 ? p : squared(evaluated<timesX>(p, p), times - 1);
  }

  static __host__ __device__ void set(unsigned* words, Triple state) {
    words[0] = state.a, words[1] = state.b, words[2] = state.c;
  }
  static __host__ __device__ unsigned next(unsigned* words) {
    set(words, stepped({words[0], words[1], words[2]}));
    return words[2];
  }
  // Takes count * 2^kShift steps.
  template <int kShift>
  static __host__ __device__ void skip(unsigned* words, Wide count) {
    constexpr Triple first = squared({0, 1, 0}, kShift);
    for (Triple stride = first; count != 0; count /= 2, stride = evaluated<timesX>(stride, stride))
      if (count % 2) set(words, evaluated<stepped>(stride, {words[0], words[1], words[2]}));
  }
};

using First = Recurrence<209, -810728, 1403580, 0>;
using Second = Recurrence<22853, -1370589, 0, 527612>;

// From 1 to the first modulus.
HOSTWARP_RANDOM unsigned next(curandStateMRG32k3a* state) {
  const unsigned first = First::next(state->s1), second = Second::next(state->s2);
  return first - second + (first <= second ? First::kModulus : 0);
}

// Stretched to cover 32 bits.
HOSTWARP_RANDOM unsigned bitsOf(double number) { return unsigned(number * 1.000000048662); }
HOSTWARP_RANDOM double unitOf(double number) { return number * 2.3283065498378288e-10; }

template <int kShift>
HOSTWARP_RANDOM void skip(curandStateMRG32k3a* state, unsigned long long count) {
  First::skip<kShift>(state->s1, count);
  Second::skip<kShift>(state->s2, count);
}

}  // namespace mrg
}  // namespace __hostwarp

HOSTWARP_RANDOM unsigned int curand(curandStateMRG32k3a_t* state) {
  return __hostwarp::mrg::bitsOf(__hostwarp::mrg::next(state));
}

HOSTWARP_RANDOM void skipahead(unsigned long long count, curandStateMRG32k3a_t* state) {
  __hostwarp::mrg::skip<0>(state, count);
}

HOSTWARP_RANDOM void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a_t* state) {
  __hostwarp::mrg::skip<76>(state, count);
}

HOSTWARP_RANDOM void skipahead_sequence(unsigned long long count, curandStateMRG32k3a_t* state) {
  __hostwarp::mrg::skip<127>(state, count);
}

HOSTWARP_RANDOM void curand_init(unsigned long long seed, unsigned long long subsequence,
                                 unsigned long long offset, curandStateMRG32k3a_t* state) {
  using namespace __hostwarp::mrg;
  const unsigned low = seed ? unsigned(seed) ^ 0x55555555u : 1;
  const unsigned high = seed ? unsigned(seed >> 32) ^ 0xaaaaaaaau : 1;
  *state = {};
  First::set(state->s1, First::plus({}, 12345, {low, high, low}));
  Second::set(state->s2, Second::plus({}, 12345, {high, low, high}));
  skipahead_subsequence(subsequence, state);
  skipahead(offset, state);
}
