// Marsaglia's XORWOW: 160 bits of xorshift, plus a counter ("Xorshift RNGs", 2003).
#pragma once

#include "qualifiers.h"

typedef struct curandStateXORWOW {
  unsigned int d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateXORWOW_t, curandState_t, curandState;

// A step is linear over GF(2). So n steps are x^n, modulo the step's characteristic polynomial,
// evaluated at the step (Haramoto et al., "Efficient jump ahead for F2-linear generators", 2008).
namespace __hostwarp {
namespace xorwow {

constexpr unsigned kCounterStep = 362437;

// A state, or a polynomial with its lowest coefficient first.
struct Bits {
  unsigned words[5];
};

HOSTWARP_RANDOM Bits stepped(Bits state) {
  const unsigned* v = state.words;
  const unsigned oldest = v[0] ^ v[0] >> 2;
  return {{v[1], v[2], v[3], v[4], v[4] ^ v[4] << 4 ^ oldest ^ oldest << 1}};
}

HOSTWARP_RANDOM Bits plusIf(unsigned bit, Bits sum, Bits term) {
  for (int i = 0; i < 5; ++i) sum.words[i] ^= term.words[i] & (0u - bit);
  return sum;
}

HOSTWARP_RANDOM Bits shifted(Bits bits) {
  for (int i = 4; i > 0; --i) bits.words[i] = bits.words[i] << 1 | bits.words[i - 1] >> 31;
  bits.words[0] <<= 1;
  return bits;
}

HOSTWARP_RANDOM Bits timesX(Bits polynomial) {
  const Bits xToThe160 = {{0x00060001u, 0x08610030u, 0x00062121u, 0x0f3c0035u, 0x00000f0eu}};
  return plusIf(polynomial.words[4] >> 31, shifted(polynomial), xToThe160);
}

// By Horner's rule. With `stepped` this is a jump, and with `timesX` a product.
template <Bits kStep(Bits)>
HOSTWARP_RANDOM Bits evaluated(Bits polynomial, Bits start) {
  Bits sum = {};
#pragma unroll 1
  for (int i = 0; i < 160; ++i, polynomial = shifted(polynomial))
    sum = plusIf(polynomial.words[4] >> 31, kStep(sum), start);
  return sum;
}

// Takes `count` of the jumps that `stride` stands for.
HOSTWARP_RANDOM Bits jumped(Bits state, Bits stride, unsigned long long count) {
  while (count != 0) {
    if (count % 2) state = evaluated<stepped>(stride, state);
    if (count /= 2) stride = evaluated<timesX>(stride, stride);
  }
  return state;
}

HOSTWARP_RANDOM Bits bitsOf(const curandStateXORWOW* state) {
  return {{state->v[0], state->v[1], state->v[2], state->v[3], state->v[4]}};
}

HOSTWARP_RANDOM void setBits(curandStateXORWOW* state, Bits bits) {
  for (int i = 0; i < 5; ++i) state->v[i] = bits.words[i];
}

}  // namespace xorwow
}  // namespace __hostwarp

HOSTWARP_RANDOM unsigned int curand(curandStateXORWOW_t* state) {
  using namespace __hostwarp::xorwow;
  setBits(state, stepped(bitsOf(state)));
  state->d += kCounterStep;
  return state->v[4] + state->d;
}

HOSTWARP_RANDOM void skipahead(unsigned long long count, curandStateXORWOW_t* state) {
  using namespace __hostwarp::xorwow;
  const Bits xToThe128 = {{0, 0, 0, 0, 1}};
  Bits bits = jumped(bitsOf(state), xToThe128, count / 128);
  for (unsigned i = 0; i < count % 128; ++i) bits = stepped(bits);
  setBits(state, bits);
  state->d += kCounterStep * unsigned(count);
}

// A sequence has 2^67 numbers, after which the counter is where it was.
HOSTWARP_RANDOM void skipahead_sequence(unsigned long long count, curandStateXORWOW_t* state) {
  using namespace __hostwarp::xorwow;
  const Bits xSquared67Times = {{0x26294934u, 0x77bbc248u, 0x1a87dad0u, 0x930052d4u, 0x947e6dd2u}};
  setBits(state, jumped(bitsOf(state), xSquared67Times, count));
}

HOSTWARP_RANDOM void curand_init(unsigned long long seed, unsigned long long sequence,
                                 unsigned long long offset, curandStateXORWOW_t* state) {
  const unsigned low = (unsigned(seed) ^ 0xaad26b49u) * 1099087573u;
  const unsigned high = (unsigned(seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
  *state = {};
  state->d = 6615241 + low + high;
  __hostwarp::xorwow::setBits(state, {{123456789 + low, 362436069 ^ low, 521288629 + high,
                                       88675123 ^ high, 5783321 + low}});
  skipahead_sequence(sequence, state);
  skipahead(offset, state);
}
