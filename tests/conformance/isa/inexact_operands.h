// Operands for matrix instructions whose sums are not exact. Each block draws from another mix.
#pragma once

#include "isa/matrix_operands.h"

enum Role { kA, kB, kC };

struct Mix {
  int centre[3];  // The exponent for each role, as far as the type goes.
  int spread;
  int zeros;     // In 16.
  int specials;  // Infinities and NaNs, in 256.
  enum { kAny, kAllOnes, kFewBits } fraction;
};

constexpr int kMixes = 14;

__device__ inline Mix mix_of_block() {
  static const Mix mixes[kMixes] = {
      {{0, 0, 2}, 2, 0, 0, Mix::kAny},
      {{0, 0, 0}, 7, 2, 0, Mix::kAny},
      {{0, 0, 0}, 127, 1, 0, Mix::kAny},
      {{0, 0, 0}, 3, 3, 6, Mix::kAny},
      {{-66, -66, -130}, 5, 4, 0, Mix::kAny},     // Sums that are subnormal in f32,
      {{-10, -10, -20}, 3, 4, 0, Mix::kAny},      // and in f16.
      {{62, 62, 126}, 2, 8, 0, Mix::kAny},        // Sums that overflow in f32,
      {{6, 6, 14}, 2, 4, 0, Mix::kAny},           // and in f16.
      {{-127, 110, -14}, 3, 2, 0, Mix::kAny},     // Subnormal factors of normal products.
      {{1, 1, 2}, 0, 0, 0, Mix::kAllOnes},        // The largest sum for an exponent.
      {{0, 0, 0}, 0, 12, 0, Mix::kFewBits},       // Sums that cancel, and zeros of both signs.
      {{0, 0, 20}, 6, 1, 0, Mix::kFewBits},       // Products that are lost beside the addend.
      {{-80, -80, -140}, 10, 13, 0, Mix::kAny},   // Sums that underflow to zero.
      {{12, -14, -9}, 3, 11, 0, Mix::kAny},       // Zeros beside large factors.
  };
  return mixes[blockIdx.x % kMixes];
}

// A word that depends on the block and on the place alone.
__device__ inline u32 drawn(u32 place) {
  u32 x = (blockIdx.x << 20 | place) * 0x9e3779b1u;
  x = (x ^ x >> 15) * 0x85ebca6bu;
  x = (x ^ x >> 13) * 0xc2b2ae35u;
  return x ^ x >> 16;
}

// A register of floats. tf32 is drawn as f32, so the bits that it ignores are set too.
template <int ExponentBits, int FractionBits> __device__ __noinline__ u32 floats(Role role, u32 place) {
  constexpr int kBits = 1 + ExponentBits + FractionBits, kTop = (1 << ExponentBits) - 1;
  constexpr u32 kFraction = (1u << FractionBits) - 1;
  const Mix mix = mix_of_block();
  u32 word = 0;
#pragma unroll 1
  for (int i = 0; i < 32 / kBits; ++i) {
    const u32 choice = drawn(8 * place + 2 * i), bits = drawn(8 * place + 2 * i + 1);
    const int centre = min(max(kTop / 2 + mix.centre[role], 0), kTop - 1);
    const int least = max(centre - mix.spread, 0), most = min(centre + mix.spread, kTop - 1);
    u32 exponent = least + (choice >> 16) % (most - least + 1), fraction = bits & kFraction, sign = bits >> 31;
    if (mix.fraction == Mix::kAllOnes) fraction = kFraction, sign = role != kB && blockIdx.x / kMixes % 2;
    if (mix.fraction == Mix::kFewBits) fraction &= 1u << FractionBits >> 1;
    if (choice % 16 < mix.zeros) exponent = fraction = 0;
    if ((choice >> 4) % 256 < mix.specials) exponent = kTop, fraction = bits >> 28 & 3 ? 0 : fraction >> (bits >> 24 & 15);
    word |= ((sign << ExponentBits | exponent) << FractionBits | fraction) << i * kBits;
  }
  return word;
}

__device__ inline u32 f32(Role role, u32 place) { return floats<8, 23>(role, place); }
__device__ inline u32 tf32(Role role, u32 place) { return floats<8, 23>(role, place); }
__device__ inline u32 f16(Role role, u32 place) { return floats<5, 10>(role, place); }
__device__ inline u32 bf16(Role role, u32 place) { return floats<8, 7>(role, place); }
__device__ inline u32 e4m3(Role role, u32 place) { return floats<4, 3>(role, place); }
__device__ inline u32 e5m2(Role role, u32 place) { return floats<5, 2>(role, place); }
__device__ inline u32 packed(Role, u32 place) { return drawn(8 * place); }
// In every other block, near enough to a limit to saturate.
__device__ inline u32 s32(Role, u32 place) { return (blockIdx.x << 31) + (int(drawn(8 * place)) >> 15); }
