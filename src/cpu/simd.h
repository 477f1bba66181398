// Vectors for code that is built once for each vector unit, with the operations that C++ has no
// operator for. The build defines HOSTWARP_VECTOR_BITS, and a namespace as HOSTWARP_UNIT.
#pragma once

#include <immintrin.h>

#include <cstddef>
#include <cstdint>

namespace hostwarp::cpu::HOSTWARP_UNIT {

constexpr uint32_t kLanes = HOSTWARP_VECTOR_BITS / 32;

template <class T, size_t Count>
struct VectorOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias.
  typedef T Type __attribute__((vector_size(Count * sizeof(T))));
};
template <class T, size_t Count = kLanes>
using Vector = typename VectorOf<T, Count>::Type;

using Words = Vector<uint32_t>;
using Integers = Vector<int32_t>;
using Floats = Vector<float>;
using Shorts = Vector<int16_t, size_t{2} * kLanes>;

template <class To, class From>
To as(const From& value) {
  return __builtin_bit_cast(To, value);
}

// For a product that is exact, so that it does not matter whether it is fused.
inline Floats multiplyAdd(Floats a, float b, Floats c) {
#if HOSTWARP_VECTOR_BITS == 512
  return _mm512_fmadd_ps(a, _mm512_set1_ps(b), c);
#elif HOSTWARP_VECTOR_BITS == 256
  return _mm256_fmadd_ps(a, _mm256_set1_ps(b), c);
#else
  return a * b + c;
#endif
}

// The compiler would otherwise add in another order, for which it has too few registers.
template <class T>
[[gnu::always_inline]] inline void keepInOrder(T& sum) {
  asm("" : "+v"(sum));
}

// In each lane, the sum of the products of its two signed halves.
inline Integers multiplyPairs(Words a, Words b) {
#if HOSTWARP_VECTOR_BITS == 512
  return as<Integers>(_mm512_madd_epi16(as<__m512i>(a), as<__m512i>(b)));
#elif HOSTWARP_VECTOR_BITS == 256
  return as<Integers>(_mm256_madd_epi16(as<__m256i>(a), as<__m256i>(b)));
#else
  return as<Integers>(_mm_madd_epi16(as<__m128i>(a), as<__m128i>(b)));
#endif
}

// Rounds toward zero. Unlike a cast, it is defined for a value that does not fit.
inline Words truncate(Floats value) {
#if HOSTWARP_VECTOR_BITS == 512
  return as<Words>(_mm512_cvttps_epi32(value));
#elif HOSTWARP_VECTOR_BITS == 256
  return as<Words>(_mm256_cvttps_epi32(value));
#else
  return as<Words>(_mm_cvttps_epi32(value));
#endif
}

inline Floats towardZero(Integers value) {
#if HOSTWARP_VECTOR_BITS == 512
  return _mm512_cvt_roundepi32_ps(as<__m512i>(value), _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
#else
  // Without the first bit that does not fit, rounding to nearest goes toward zero.
  const Words magnitude = value < 0 ? -as<Words>(value) : as<Words>(value);
  const Floats cut = __builtin_convertvector(as<Integers>(magnitude & ~(magnitude >> 24)), Floats);
  return as<Floats>(as<Words>(cut) | (as<Words>(value) & 0x80000000));
#endif
}

inline bool anyNegative(Integers value) {
#if HOSTWARP_VECTOR_BITS == 512
  return _mm512_movepi32_mask(as<__m512i>(value)) != 0;
#elif HOSTWARP_VECTOR_BITS == 256
  return _mm256_movemask_ps(as<__m256>(value)) != 0;
#else
  return _mm_movemask_ps(as<__m128>(value)) != 0;
#endif
}

}  // namespace hostwarp::cpu::HOSTWARP_UNIT
