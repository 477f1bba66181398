// A fragment is one thread's piece of a matrix. operations.h lists those that exist.
#pragma once

#include <type_traits>

#include "../../cuda_bf16.h"
#include "../../cuda_fp16.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

template <class Use, int m, int n, int k, class Element, class Layout = void>
class fragment;

namespace details {

// How elements are stored, and what a pointer to them in memory points to.
template <class Stored, int kPerStored = 1, class InMemory = Stored>
struct Packing {
  using Storage = Stored;
  using Memory = InMemory;
  static constexpr int kElements = kPerStored;
};
template <class Element>
struct PackingOf : Packing<Element> {};
template <>
struct PackingOf<precision::tf32> : Packing<float> {};
template <>
struct PackingOf<experimental::precision::u4> : Packing<unsigned, 8, void> {};
template <>
struct PackingOf<experimental::precision::s4> : Packing<int, 8, void> {};
template <>
struct PackingOf<experimental::precision::b1> : Packing<unsigned, 32, void> {};

template <class Element, int kCount>
struct alignas(8) Elements {
  using element_type = Element;
  using storage_element_type = typename PackingOf<Element>::Storage;
  enum {
    num_elements = kCount,
    num_storage_elements = kCount / PackingOf<Element>::kElements,
  };

  storage_element_type x[num_storage_elements];
};

// `value` in each of the elements that share a word.
template <int kElements, class Storage>
__device__ inline Storage repeated(Storage value, std::true_type /*isPacked*/) {
  constexpr unsigned mask = (1u << 32 / kElements) - 1;
  return (value & mask) * (~0u / mask);
}
template <int kElements, class Storage>
__device__ inline Storage repeated(Storage value, std::false_type) {
  return value;
}

}  // namespace details

template <class Element, int kCount>
__device__ inline void fill_fragment(details::Elements<Element, kCount>& piece,
                                     const typename details::PackingOf<Element>::Storage& value) {
  constexpr int packed = details::PackingOf<Element>::kElements;
#pragma unroll
  for (auto& stored : piece.x)
    stored = details::repeated<packed>(value, std::integral_constant<bool, (packed > 1)>());
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__device__ inline float __float_to_tf32(float value) {
  unsigned bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
  return __uint_as_float(bits);
}
#endif

}  // namespace wmma
}  // namespace nvcuda
