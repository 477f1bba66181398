#include "compiler/device/bitcode/scalar.h"

namespace hostwarp::device {
extern "C" {

// In 32-bit pieces, which vector units can multiply.
u64 __ptx_mul_hi_64(u64 a, u64 b, bool isSigned) {
  constexpr u64 kLow = 0xffffffff;
  const u64 first = (a >> 32) * (b & kLow) + ((a & kLow) * (b & kLow) >> 32);
  const u64 second = (a & kLow) * (b >> 32) + (first & kLow);
  const u64 high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
  return isSigned ? high - (a >> 63 ? b : 0) - (b >> 63 ? a : 0) : high;
}

// The position of the set bit that is `offset` such bits up or down from `base`, or all ones.
u32 __ptx_fns(u32 mask, u32 base, s32 offset) {
  const bool isDown = offset < 0;
  const u32 start = (isDown ? 31 - base : base) % 32;
  const u32 candidates = (isDown ? __builtin_bitreverse32(mask) : mask) >> start;
  const u32 wanted = isDown ? -static_cast<u32>(offset) : offset;

  u32 skipped = 0;  // The most low bits that hold fewer set bits than wanted.
#pragma unroll
  for (u32 step = 16; step > 0; step /= 2) {
    const u32 found = __builtin_popcount(candidates & ((1U << (skipped + step)) - 1));
    skipped += found < wanted ? step : 0;
  }
  const bool exists =
      wanted == 0 ? candidates & 1 : static_cast<u32>(__builtin_popcount(candidates)) >= wanted;
  return !exists ? ~0U : isDown ? 31 - start - skipped : start + skipped;
}

}  // extern "C"
}  // namespace hostwarp::device
