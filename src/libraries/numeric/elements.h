// The element types of the libraries, and the way from a cudaDataType to one of them.
#pragma once

#include <library_types.h>

#include <algorithm>
#include <bit>
#include <complex>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace hostwarp::libraries {

// A float of 16 or 8 bits. It is only for storage: arithmetic is done in float. Making one rounds
// to nearest even. As on the GPU, the 8-bit ones saturate, and every NaN becomes the same one.
template <class Bits, int kFractionBits, bool kHasInfinity = true>
struct SmallFloat {
  Bits bits;

  SmallFloat() = default;

  explicit SmallFloat(float value) {
    const uint32_t word = std::bit_cast<uint32_t>(value), magnitude = word & 0x7fffffff;
    const uint32_t belowHalf = (1 << (kShift - 1)) - 1, isOdd = magnitude >> kShift & 1;
    uint32_t rounded = (magnitude - kRebias + belowHalf + isOdd) >> kShift;
    if constexpr (kRebias != 0) {
      // Adding a number whose last place is our least subnormal does the rounding.
      constexpr uint32_t kAnchor = kRebias + ((kShift + 1) << 23);
      const float sum = std::bit_cast<float>(magnitude) + std::bit_cast<float>(kAnchor);
      const uint32_t subnormal = std::bit_cast<uint32_t>(sum) - kAnchor;
      rounded = magnitude < kRebias + (1 << 23) ? subnormal : rounded;
    }
    constexpr uint32_t kLimit = kWidth == 8 ? kLargest : kLargest + 1;
    rounded = (rounded < kLimit ? rounded : kLimit) | (word >> 31 << (kWidth - 1));
    bits = magnitude > 0x7f800000 ? kNan : rounded;
  }

  explicit operator float() const {
    if constexpr (kRebias == 0) return std::bit_cast<float>(uint32_t{bits} << kShift);
    const uint32_t magnitude = bits & kNan, sign = uint32_t{bits} >> (kWidth - 1) << 31;
    const uint32_t normal = (magnitude << kShift) + kRebias;
    constexpr float kLeastNormal = std::bit_cast<float>(kRebias + (1 << 23));
    const float subnormal = std::bit_cast<float>(normal + (1 << 23)) - kLeastNormal;
    uint32_t word = magnitude >> kFractionBits ? normal : std::bit_cast<uint32_t>(subnormal);
    word = magnitude > kLargest ? magnitude << kShift | 0x7f800000 : word;
    return std::bit_cast<float>(word | sign);
  }

 private:
  static constexpr int kWidth = 8 * sizeof(Bits), kShift = 23 - kFractionBits;
  static constexpr uint32_t kRebias = (128 - (1 << (kWidth - kFractionBits - 2))) << 23;
  static constexpr uint32_t kNan = (1 << (kWidth - 1)) - 1;
  static constexpr uint32_t kLargest = kNan - (kHasInfinity ? 1 << kFractionBits : 1);
};

using Half = SmallFloat<uint16_t, 10>;
using BFloat16 = SmallFloat<uint16_t, 7>;
using Fp8E4m3 = SmallFloat<uint8_t, 3, false>;
using Fp8E5m2 = SmallFloat<uint8_t, 2>;
using ComplexFloat = std::complex<float>;
using ComplexDouble = std::complex<double>;

// A complex number that is only for storage, since std::complex takes no other parts.
template <class Part>
struct SmallComplex {
  using value_type = Part;
  Part re, im;

  Part real() const { return re; }
  Part imag() const { return im; }
};

template <class T>
constexpr bool kIsComplex = requires(T value) { value.imag(); };

namespace detail {
template <class T>
auto realPart(T value) {
  if constexpr (kIsComplex<T>) {
    return value.real();
  } else {
    return value;
  }
}
}  // namespace detail

// The type of T's parts, or T itself.
template <class T>
using Real = decltype(detail::realPart(T{}));

// Unlike std::conj, it leaves a real number real.
template <class T>
T conjugate(T value) {
  if constexpr (kIsComplex<T>) value.imag(-value.imag());
  return value;
}

// Unlike std::complex's operator, it is inlined, and treats infinities as the GPU's formula does.
template <class T>
T multiply(T a, T b) {
  if constexpr (kIsComplex<T>) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  } else {
    return a * b;
  }
}

// Between any two element types. A float becomes an integer by rounding to nearest even, with
// saturation, and a NaN becomes 0. A complex number becomes real by losing its imaginary part.
template <class To, class From>
To convert(From value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (kIsComplex<To> && kIsComplex<From>) {
    return {convert<Real<To>>(value.real()), convert<Real<To>>(value.imag())};
  } else if constexpr (kIsComplex<To>) {
    return {convert<Real<To>>(value), Real<To>{}};
  } else if constexpr (kIsComplex<From>) {
    return convert<To>(value.real());
  } else if constexpr (std::is_class_v<From>) {
    return convert<To>(static_cast<float>(value));
  } else if constexpr (std::is_class_v<To>) {
    return To(static_cast<float>(value));
  } else if constexpr (std::is_integral_v<To>) {
    constexpr double kLeast = std::numeric_limits<To>::min();
    constexpr double kMost = std::numeric_limits<To>::max();
    const double number = value;
    return number == number ? static_cast<To>(__builtin_rint(std::clamp(number, kLeast, kMost)))
                            : 0;
  } else {
    return static_cast<To>(value);
  }
}

#define HOSTWARP_ELEMENT_TYPES(X)        \
  X(CUDA_R_32F, float)                   \
  X(CUDA_R_64F, double)                  \
  X(CUDA_C_32F, ComplexFloat)            \
  X(CUDA_C_64F, ComplexDouble)           \
  X(CUDA_R_16F, Half)                    \
  X(CUDA_R_16BF, BFloat16)               \
  X(CUDA_C_16F, SmallComplex<Half>)      \
  X(CUDA_C_16BF, SmallComplex<BFloat16>) \
  X(CUDA_R_8F_E4M3, Fp8E4m3)             \
  X(CUDA_R_8F_E5M2, Fp8E5m2)             \
  X(CUDA_R_8I, int8_t)                   \
  X(CUDA_R_8U, uint8_t)                  \
  X(CUDA_C_8I, SmallComplex<int8_t>)     \
  X(CUDA_R_32I, int32_t)

template <class T>
constexpr cudaDataType kDataType = T::kIsNoElementType;
#define HOSTWARP_NAME_TYPE(name, T) \
  template <>                       \
  inline constexpr cudaDataType kDataType<T> = name;
HOSTWARP_ELEMENT_TYPES(HOSTWARP_NAME_TYPE)
#undef HOSTWARP_NAME_TYPE

// If `type` names one of Types, calls `body` with a zero of that type and returns true:
//   require(dispatch<float, double>(type, [&]<class T>(T) { ... }), kStatuses.notSupported);
template <class... Types, class Body>
[[nodiscard]] bool dispatch(cudaDataType type, Body&& body) {
  return ((type == kDataType<Types> && (body(Types{}), true)) || ...);
}

// The same for the four types of BLAS and LAPACK.
template <class Body>
[[nodiscard]] bool dispatchBlasType(cudaDataType type, Body&& body) {
  return dispatch<float, double, ComplexFloat, ComplexDouble>(type, body);
}

// 0 for a type that is not listed above.
size_t bytesOf(cudaDataType type);
bool isComplex(cudaDataType type);

// convert() for whole arrays, in vector code. T is one of the four types of BLAS, and `type` is any
// listed one. The increment counts elements of `type`.
template <class T>
void loadElements(cudaDataType type, const void* from, T* to, int64_t count, int64_t increment = 1);
template <class T>
void storeElements(cudaDataType type, const T* from, void* to, int64_t count,
                   int64_t increment = 1);

}  // namespace hostwarp::libraries
