// Floating-point formats narrower than float, computed in software.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "../vector_functions.h"

#define HOSTWARP_ANYWHERE static __host__ __device__ __forceinline__

namespace __hostwarp {

// Named as in CUDA's functions: to nearest, towards zero, down and up.
enum class Rounding { rn, rz, rd, ru };

enum class Specials { None, Nan, InfinityAndNan };

// The code after kLargest is infinity, or NaN in a format that has no infinity. A format that has
// neither must saturate, and takes NaN for its largest number.
template <int kExponentBits, int kFractionBits, Specials kSpecials = Specials::InfinityAndNan>
struct SmallFloat {
  static constexpr bool kHasInfinity = kSpecials == Specials::InfinityAndNan;
  static constexpr int kBias = (1 << (kExponentBits - 1)) - 1;
  static constexpr unsigned kSign = 1u << (kExponentBits + kFractionBits);
  static constexpr unsigned kNan = kSign - 1;
  static constexpr unsigned kLargest =
      kNan - (kHasInfinity ? 1u << kFractionBits : kSpecials == Specials::Nan);

  static __host__ __device__ unsigned encode(double value, Rounding rounding = Rounding::rn,
                                             bool saturate = false) {
    if (value != value) return kNan;
    const unsigned sign = copysign(1.0, value) < 0 ? kSign : 0;
    const double size = fabs(value);
    if (size == HUGE_VAL) return sign | (kLargest + !saturate);

    const bool outwards = rounding == (sign ? Rounding::rd : Rounding::ru);
    const int exponent = size < ldexp(1.0, 1 - kBias) ? 1 - kBias : ilogb(size);
    const double steps = ldexp(size, kFractionBits - exponent);
    const double rounded = rounding == Rounding::rn ? rint(steps)
                           : outwards               ? ceil(steps)
                                                    : floor(steps);
    const unsigned code = (unsigned(exponent + kBias - 1) << kFractionBits) + unsigned(rounded);
    const bool mayOverflow = !saturate && (rounding == Rounding::rn || outwards);
    return sign | (code <= kLargest ? code : kLargest + mayOverflow);
  }

  static __host__ __device__ float decode(unsigned code) {
    const unsigned size = code & kNan, fraction = size & ((1u << kFractionBits) - 1);
    const int exponent = size >> kFractionBits;
    if (size > kLargest + kHasInfinity) return NAN;
    const float value =
        size > kLargest ? HUGE_VALF
        : exponent == 0 ? ldexpf(fraction, 1 - kBias - kFractionBits)
                        : ldexpf(fraction | 1u << kFractionBits, exponent - kBias - kFractionBits);
    return code & kSign ? -value : value;
  }
};

using HalfFormat = SmallFloat<5, 10>;
using BfloatFormat = SmallFloat<8, 7>;

// A double that rounds to a small format as the integer would: the bits that it drops leave a mark.
template <class Integer>
__host__ __device__ inline double stickyDouble(Integer value) {
  const bool fits = value / (Integer(1) << 26) / (Integer(1) << 26) == 0;
  return fits || value % 4096 == 0 ? double(value) : double((value & ~Integer(4095)) | 2048);
}

// The GPU's conversion of a whole number: it saturates, and NaN gives 0 or, in 64 bits, the top
// bit.
template <class Integer>
__host__ __device__ inline Integer saturated(float whole) {
  const bool isSigned = Integer(-1) < Integer(0);
  const Integer top = Integer(1ull << (8 * sizeof(Integer) - 1));
  const Integer lowest = isSigned ? top : 0, highest = Integer(~lowest);
  if (whole != whole) return sizeof(Integer) == 8 ? top : 0;
  return whole <= float(lowest) ? lowest : whole >= float(highest) ? highest : Integer(whole);
}

}  // namespace __hostwarp

// Lets a statement run on a device that lacks its instruction, as NVIDIA's other code for it would.
#define HOSTWARP_FOR_EVERY_DEVICE "/* for every device */"

// Runs one PTX instruction on the device, and the expression on the host.
#ifdef __CUDA_ARCH__
#define HOSTWARP_COMPUTE(result, onHost, ...) asm(HOSTWARP_FOR_EVERY_DEVICE __VA_ARGS__)
#else
#define HOSTWARP_COMPUTE(result, onHost, ...) result = onHost
#endif
