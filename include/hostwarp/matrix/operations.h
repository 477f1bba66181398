// Each shape and type of fragment, with its loads, stores and products, as clang's built-ins.
#pragma once

#include "fragments.h"

namespace nvcuda {
namespace wmma {
namespace details {

template <class Layout>
using IsColumnMajor = std::is_same<Layout, col_major>;

// The built-ins number the four pairs of layouts.
template <class LayoutA, class LayoutB>
using Layouts =
    std::integral_constant<int, 2 * IsColumnMajor<LayoutA>::value + IsColumnMajor<LayoutB>::value>;

// The built-ins take floats and doubles as they are, and all else as words.
template <class Value>
__device__ inline int* registers(const Value* values) {
  return (int*)values;
}
__device__ inline float* registers(const float* values) { return (float*)values; }
__device__ inline double* registers(const double* values) { return (double*)values; }

}  // namespace details

// clang-format off
#define HW_FUNCTION __device__ __forceinline__ void
#define HW_SHAPE(...) __VA_ARGS__

#define HW_OPERAND_IN(Layout, Use, shape, Element, count, Register, load)                          \
  template <>                                                                                      \
  class fragment<Use, HW_SHAPE shape, Element, Layout>                                             \
      : public details::Elements<Element, count> {};                                               \
  HW_FUNCTION load_matrix_sync(fragment<Use, HW_SHAPE shape, Element, Layout>& piece,              \
                               const details::PackingOf<Element>::Memory* from, unsigned stride) { \
    load((Register*)piece.x, (const Register*)from, stride, details::IsColumnMajor<Layout>::value); \
  }
#define HW_OPERAND(...) HW_OPERAND_IN(row_major, __VA_ARGS__) HW_OPERAND_IN(col_major, __VA_ARGS__)

#define HW_ACCUMULATOR(shape, Element, count, load, store)                                         \
  template <>                                                                                      \
  class fragment<accumulator, HW_SHAPE shape, Element>                                             \
      : public details::Elements<Element, count> {};                                               \
  HW_FUNCTION load_matrix_sync(fragment<accumulator, HW_SHAPE shape, Element>& piece,              \
                               const Element* from, unsigned stride, layout_t layout) {            \
    using details::registers;                                                                      \
    layout == mem_row_major ? load(registers(piece.x), registers(from), stride, 0)                 \
                            : load(registers(piece.x), registers(from), stride, 1);                \
  }                                                                                                \
  HW_FUNCTION store_matrix_sync(Element* to,                                                       \
                                const fragment<accumulator, HW_SHAPE shape, Element>& piece,       \
                                unsigned stride, layout_t layout) {                                \
    using details::registers;                                                                      \
    layout == mem_row_major ? store(registers(to), registers(piece.x), stride, 0)                  \
                            : store(registers(to), registers(piece.x), stride, 1);                 \
  }

#define HW_PARAMETERS(shape, D, Element, C, LayoutA, LayoutB)                                      \
  fragment<accumulator, HW_SHAPE shape, D>& d,                                                     \
  const fragment<matrix_a, HW_SHAPE shape, Element, LayoutA>& a,                                   \
  const fragment<matrix_b, HW_SHAPE shape, Element, LayoutB>& b,                                   \
  const fragment<accumulator, HW_SHAPE shape, C>& c
#define HW_ARGUMENTS(Register, LayoutA, LayoutB)                                                   \
  details::registers(d.x), (const Register*)a.x, (const Register*)b.x, details::registers(c.x),    \
  details::Layouts<LayoutA, LayoutB>::value

#define HW_PRODUCT(shape, D, Element, C, Register, multiply)                                       \
  template <class A, class B>                                                                      \
  HW_FUNCTION mma_sync(HW_PARAMETERS(shape, D, Element, C, A, B)) {                                \
    multiply(HW_ARGUMENTS(Register, A, B), 0);                                                     \
  }
#define HW_INTEGER_PRODUCT(shape, Element, A, B, multiply)                                         \
  HW_FUNCTION mma_sync(HW_PARAMETERS(shape, int, Element, int, A, B), bool saturate = false) {     \
    saturate ? multiply(HW_ARGUMENTS(int, A, B), 1) : multiply(HW_ARGUMENTS(int, A, B), 0);        \
  }

// Three shapes have k = 16. `inA` and `inB` are a thread's share of those matrices, but a fragment
// of halves always has 16 elements, some of them twice.
#define HW_BYTES(shape, name, inA, inB, Element, type)                                             \
  HW_OPERAND(matrix_a, shape, Element, inA, int, __imma_##name##_ld_a_##type)                      \
  HW_OPERAND(matrix_b, shape, Element, inB, int, __imma_##name##_ld_b_##type)                      \
  HW_INTEGER_PRODUCT(shape, Element, row_major, row_major, __imma_##name##_mma_##type)             \
  HW_INTEGER_PRODUCT(shape, Element, row_major, col_major, __imma_##name##_mma_##type)             \
  HW_INTEGER_PRODUCT(shape, Element, col_major, row_major, __imma_##name##_mma_##type)             \
  HW_INTEGER_PRODUCT(shape, Element, col_major, col_major, __imma_##name##_mma_##type)
#define HW_HALVES_AND_BYTES(shape, name, inA, inB)                                                 \
  HW_OPERAND(matrix_a, shape, __half, 16, int, __hmma_##name##_ld_a)                               \
  HW_OPERAND(matrix_b, shape, __half, 16, int, __hmma_##name##_ld_b)                               \
  HW_ACCUMULATOR(shape, __half, 8, __hmma_##name##_ld_c_f16, __hmma_##name##_st_c_f16)             \
  HW_ACCUMULATOR(shape, float, 8, __hmma_##name##_ld_c_f32, __hmma_##name##_st_c_f32)              \
  HW_ACCUMULATOR(shape, int, 8, __imma_##name##_ld_c, __imma_##name##_st_c_i32)                    \
  HW_PRODUCT(shape, __half, __half, __half, int, __hmma_##name##_mma_f16f16)                       \
  HW_PRODUCT(shape, __half, __half, float, int, __hmma_##name##_mma_f16f32)                        \
  HW_PRODUCT(shape, float, __half, __half, int, __hmma_##name##_mma_f32f16)                        \
  HW_PRODUCT(shape, float, __half, float, int, __hmma_##name##_mma_f32f32)                         \
  HW_BYTES(shape, name, inA, inB, signed char, s8)                                                 \
  HW_BYTES(shape, name, inA, inB, unsigned char, u8)
#define HW_BFLOATS(shape, name, inA, inB)                                                          \
  HW_OPERAND(matrix_a, shape, __nv_bfloat16, inA, int, __mma_bf16_##name##_ld_a)                   \
  HW_OPERAND(matrix_b, shape, __nv_bfloat16, inB, int, __mma_bf16_##name##_ld_b)                   \
  HW_PRODUCT(shape, float, __nv_bfloat16, float, int, __mma_bf16_##name##_mma_f32)
#define HW_FOR_EACH_SHAPE(DEFINE)                                                                  \
  DEFINE((16, 16, 16), m16n16k16, 8, 8)                                                            \
  DEFINE((32, 8, 16), m32n8k16, 16, 4)                                                             \
  DEFINE((8, 32, 16), m8n32k16, 4, 16)

HW_FOR_EACH_SHAPE(HW_HALVES_AND_BYTES)

// Elements smaller than a byte come in one pair of layouts.
#define HW_NIBBLES(type)                                                                           \
  HW_OPERAND_IN(row_major, matrix_a, (8, 8, 32), experimental::precision::type, 8, int,            \
                __imma_m8n8k32_ld_a_##type)                                                        \
  HW_OPERAND_IN(col_major, matrix_b, (8, 8, 32), experimental::precision::type, 8, int,            \
                __imma_m8n8k32_ld_b_##type)                                                        \
  HW_INTEGER_PRODUCT((8, 8, 32), experimental::precision::type, row_major, col_major,              \
                     __imma_m8n8k32_mma_##type)
HW_ACCUMULATOR((8, 8, 32), int, 2, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
HW_NIBBLES(s4)
HW_NIBBLES(u4)

HW_OPERAND_IN(row_major, matrix_a, (8, 8, 128), experimental::precision::b1, 32, int, __bmma_m8n8k128_ld_a_b1)
HW_OPERAND_IN(col_major, matrix_b, (8, 8, 128), experimental::precision::b1, 32, int, __bmma_m8n8k128_ld_b_b1)
HW_ACCUMULATOR((8, 8, 128), int, 2, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
HW_FUNCTION bmma_sync(HW_PARAMETERS((8, 8, 128), int, experimental::precision::b1, int, row_major, col_major),
                      experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                      experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (operation == experimental::bmmaBitOpXOR)
    return __bmma_m8n8k128_mma_xor_popc_b1(HW_ARGUMENTS(int, row_major, col_major));
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
  __bmma_m8n8k128_mma_and_popc_b1(HW_ARGUMENTS(int, row_major, col_major));
#else
  __assert_fail("bmmaBitOpAND needs -arch=sm_80 or later", __FILE__, __LINE__, __func__);
#endif
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
HW_FOR_EACH_SHAPE(HW_BFLOATS)

HW_OPERAND(matrix_a, (16, 16, 8), precision::tf32, 4, int, __mma_tf32_m16n16k8_ld_a)
HW_OPERAND(matrix_b, (16, 16, 8), precision::tf32, 4, int, __mma_tf32_m16n16k8_ld_b)
HW_ACCUMULATOR((16, 16, 8), float, 8, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
HW_PRODUCT((16, 16, 8), float, precision::tf32, float, int, __mma_tf32_m16n16k8_mma_f32)

HW_OPERAND(matrix_a, (8, 8, 4), double, 1, double, __dmma_m8n8k4_ld_a)
HW_OPERAND(matrix_b, (8, 8, 4), double, 1, double, __dmma_m8n8k4_ld_b)
HW_ACCUMULATOR((8, 8, 4), double, 2, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
HW_PRODUCT((8, 8, 4), double, double, double, double, __dmma_m8n8k4_mma_f64)
#endif
// clang-format on

#undef HW_NIBBLES
#undef HW_FOR_EACH_SHAPE
#undef HW_BFLOATS
#undef HW_HALVES_AND_BYTES
#undef HW_BYTES
#undef HW_INTEGER_PRODUCT
#undef HW_PRODUCT
#undef HW_ARGUMENTS
#undef HW_PARAMETERS
#undef HW_ACCUMULATOR
#undef HW_OPERAND
#undef HW_OPERAND_IN
#undef HW_SHAPE
#undef HW_FUNCTION

}  // namespace wmma
}  // namespace nvcuda
