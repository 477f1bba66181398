// Philox4x32-10: four words from a counter and a key (Salmon et al., "Parallel random numbers: as
// easy as 1, 2, 3", 2011).
#pragma once

#include "qualifiers.h"

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned int STATE;  // Which word of `output` comes next.
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

HOSTWARP_RANDOM uint4 curand_Philox4x32_10(uint4 words, uint2 key) {
  for (int round = 0; round < 10; ++round) {
    const unsigned long long first = 0xd2511f53ull * words.x, second = 0xcd9e8d57ull * words.z;
    words = {unsigned(second >> 32) ^ words.y ^ key.x, unsigned(second),
             unsigned(first >> 32) ^ words.w ^ key.y, unsigned(first)};
    key = {key.x + 0x9e3779b9u, key.y + 0xbb67ae85u};
  }
  return words;
}

namespace __hostwarp {
namespace philox {

// Adds to the two halves of the 128-bit counter.
HOSTWARP_RANDOM void advance(curandStatePhilox4_32_10* state, unsigned long long low,
                             unsigned long long high) {
  const uint4 old = state->ctr;
  const unsigned long long before = (unsigned long long)old.y << 32 | old.x;
  low += before;
  high += ((unsigned long long)old.w << 32 | old.z) + (low < before);
  state->ctr = {unsigned(low), unsigned(low >> 32), unsigned(high), unsigned(high >> 32)};
  state->output = curand_Philox4x32_10(state->ctr, state->key);
}

HOSTWARP_RANDOM unsigned pick(unsigned index, uint4 words) {
  return index == 0 ? words.x : index == 1 ? words.y : index == 2 ? words.z : words.w;
}

}  // namespace philox
}  // namespace __hostwarp

HOSTWARP_RANDOM unsigned int curand(curandStatePhilox4_32_10_t* state) {
  const unsigned word = __hostwarp::philox::pick(state->STATE, state->output);
  state->STATE = (state->STATE + 1) % 4;
  if (state->STATE == 0) __hostwarp::philox::advance(state, 1, 0);
  return word;
}

HOSTWARP_RANDOM uint4 curand4(curandStatePhilox4_32_10_t* state) {
  using namespace __hostwarp::philox;
  const uint4 a = state->output;
  advance(state, 1, 0);
  const uint4 b = state->output;
  const unsigned first = state->STATE;
  return {pick(first, a), pick(first, {a.y, a.z, a.w, b.x}), pick(first, {a.z, a.w, b.x, b.y}),
          pick(first, {a.w, b.x, b.y, b.z})};
}

HOSTWARP_RANDOM void skipahead(unsigned long long count, curandStatePhilox4_32_10_t* state) {
  const unsigned word = state->STATE + count % 4;
  state->STATE = word % 4;
  __hostwarp::philox::advance(state, count / 4 + word / 4, 0);
}

HOSTWARP_RANDOM void skipahead_sequence(unsigned long long count,
                                        curandStatePhilox4_32_10_t* state) {
  __hostwarp::philox::advance(state, 0, count);
}

HOSTWARP_RANDOM void curand_init(unsigned long long seed, unsigned long long sequence,
                                 unsigned long long offset, curandStatePhilox4_32_10_t* state) {
  *state = {};
  state->key = {unsigned(seed), unsigned(seed >> 32)};
  state->STATE = offset % 4;
  __hostwarp::philox::advance(state, offset / 4, sequence);
}
