// The corners of nvcuda::wmma: the size of each fragment, mixed accumulators, saturation, and
// elements smaller than a byte. It must print what nvcc's build of it prints.
#include <mma.h>

#include "../conformance/simt_check.h"

using namespace nvcuda::wmma;
using u4 = experimental::precision::u4;
using s4 = experimental::precision::s4;
using b1 = experimental::precision::b1;

template <class Fragment>
__device__ void describe() {
  printf("  %d in %d of %d bytes; %d bytes, aligned to %d\n", int(Fragment::num_elements),
         int(Fragment::num_storage_elements), int(sizeof(typename Fragment::storage_element_type)),
         int(sizeof(Fragment)), int(alignof(Fragment)));
}

template <int M, int N, int K, class Element, class Sum>
__device__ void describe(const char* name) {
  printf("%s, %dx%dx%d\n", name, M, N, K);
  describe<fragment<matrix_a, M, N, K, Element, row_major>>();
  describe<fragment<matrix_b, M, N, K, Element, col_major>>();
  describe<fragment<accumulator, M, N, K, Sum>>();
}

template <int M, int N>
__device__ void describe_shape() {
  describe<M, N, 16, half, half>("half");
  describe<M, N, 16, nv_bfloat16, float>("bfloat16");
  describe<M, N, 16, signed char, int>("signed char");
}

__global__ void describe_all() {
  describe_shape<16, 16>();
  describe_shape<32, 8>();
  describe_shape<8, 32>();
  describe<16, 16, 8, precision::tf32, float>("tf32");
  describe<8, 8, 4, double, double>("double");
  describe<8, 8, 32, s4, int>("s4");
  describe<8, 8, 128, b1, int>("b1");
  printf("tf32 of 1 + 2^-11: %x\n", __float_as_uint(__float_to_tf32(1.00048828125f)));
}

// `variant` chooses saturation, or the operation on bits. With `fills`, B is all threes.
template <int M, int N, int K, class Element, class Memory>
__global__ void integers(const u32* in, int* out, int start, bool variant, bool fills) {
  fragment<matrix_a, M, N, K, Element, row_major> a;
  fragment<matrix_b, M, N, K, Element, col_major> b;
  fragment<accumulator, M, N, K, int> sum;
  load_matrix_sync(a, reinterpret_cast<const Memory*>(in), K);
  load_matrix_sync(b, reinterpret_cast<const Memory*>(in + 256), K);
  if (fills) fill_fragment(b, 3);
  fill_fragment(sum, start);
  if constexpr (std::is_same_v<Element, b1>)
    bmma_sync(sum, a, b, sum, variant ? experimental::bmmaBitOpAND : experimental::bmmaBitOpXOR);
  else
    mma_sync(sum, a, b, sum, variant);
  store_matrix_sync(out, sum, M, mem_col_major);
}

template <int M, int N, int K, class Element, class Memory = void>
void show_integers(const char* name, const u32* in) {
  std::printf("%s\n", name);
  const DeviceArray<int> out(M * N);
  for (int kind = 0; kind < 3; ++kind) {
    const int start = kind == 1 && !std::is_same_v<Element, b1> ? 0x7fffffe0 : 7;
    integers<M, N, K, Element, Memory><<<1, 32>>>(in, out, start, kind == 1, kind == 2);
    show(kind == 0 ? "  plain" : kind == 1 ? "  saturated, or AND" : "  filled", out);
  }
}

// The sum goes from float to half and back.
__global__ void mixed(const half* in, float* out) {
  fragment<matrix_a, 32, 8, 16, half, col_major> a;
  fragment<matrix_b, 32, 8, 16, half, row_major> b;
  fragment<accumulator, 32, 8, 16, float> wide;
  fragment<accumulator, 32, 8, 16, half> narrow;
  load_matrix_sync(a, in, 32);
  load_matrix_sync(b, in + 512, 8);
  fill_fragment(wide, 2);
  mma_sync(narrow, a, b, wide);
  mma_sync(wide, a, b, narrow);
  store_matrix_sync(out, wide, 8, mem_row_major);
}

int main() {
  describe_all<<<1, 1>>>();
  finish();
  const DeviceArray<u32> words(values_of<u32>(512, scramble));
  show_integers<8, 32, 16, signed char, signed char>("signed char", words);
  show_integers<8, 8, 32, s4>("s4", words);
  show_integers<8, 8, 32, u4>("u4", words);
  show_integers<8, 8, 128, b1>("b1", words);

  const DeviceArray<half> halves(
      values_of<half>(640, [](u32 i) { return scramble(i) % 8 - 4.0f; }));
  const DeviceArray<float> out(256);
  mixed<<<1, 32>>>(halves, out);
  show("mixed accumulators", out);
}
