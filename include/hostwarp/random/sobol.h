// Sobol's quasirandom sequences, in the order of the Gray code (Antonov and Saleev, 1979). The
// program supplies the direction vectors.
#pragma once

#include "qualifiers.h"

namespace __hostwarp {

template <class Bits>
struct Sobol {
  using Word = Bits;
  static constexpr int kBits = 8 * sizeof(Word);

  Word i, x, c;  // The index, the number there, and what scrambles every number.
  Word direction_vectors[kBits];
};

}  // namespace __hostwarp

template <class Word>
HOSTWARP_RANDOM Word curand(__hostwarp::Sobol<Word>* state) {
  const Word number = state->x;
  const int changingBit = ++state->i ? __builtin_ctzll(state->i) : state->kBits - 1;
  state->x ^= state->direction_vectors[changingBit];
  return number;
}

template <class Word>
HOSTWARP_RANDOM void skipahead(typename __hostwarp::Sobol<Word>::Word count,
                               __hostwarp::Sobol<Word>* state) {
  state->i += count;
  state->x = state->c;
  for (int bit = 0; bit < state->kBits; ++bit)
    if ((state->i ^ state->i >> 1) >> bit & 1) state->x ^= state->direction_vectors[bit];
}

#define HOSTWARP_SOBOL(bits, Word)                                               \
  typedef struct curandStateSobol##bits : __hostwarp::Sobol<Word> {              \
  } curandStateSobol##bits##_t;                                                  \
  typedef struct curandStateScrambledSobol##bits : __hostwarp::Sobol<Word> {     \
  } curandStateScrambledSobol##bits##_t;                                         \
  HOSTWARP_RANDOM void curand_init(Word* directions, Word offset,                \
                                   curandStateSobol##bits##_t* state) {          \
    __hostwarp::startSobol<Word>(state, directions, 0, offset);                  \
  }                                                                              \
  HOSTWARP_RANDOM void curand_init(Word* directions, Word scramble, Word offset, \
                                   curandStateScrambledSobol##bits##_t* state) { \
    __hostwarp::startSobol<Word>(state, directions, scramble, offset);           \
  }

namespace __hostwarp {
template <class Word>
HOSTWARP_RANDOM void startSobol(Sobol<Word>* state, const Word* directions, Word scramble,
                                Word offset) {
  for (int bit = 0; bit < state->kBits; ++bit) state->direction_vectors[bit] = directions[bit];
  state->i = 0;
  state->c = scramble;
  skipahead(offset, state);
}
}  // namespace __hostwarp

HOSTWARP_SOBOL(32, unsigned int)
HOSTWARP_SOBOL(64, unsigned long long)
#undef HOSTWARP_SOBOL
