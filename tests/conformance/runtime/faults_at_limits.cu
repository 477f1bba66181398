// Accesses on either side of what the GPU lets pass. A fault ends a context, so each has a process.
// skip: check
// Most of them are findings.
#include <cuda_fp16.h>
#include <mma.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>

#include "../api_check.h"

using namespace nvcuda::wmma;

template <class... Arguments>
void attempt(const std::string& label, void (*kernel)(int*, Arguments...), int shared_bytes,
             Arguments... arguments) {
  if (fork() == 0) {
    int* data;
    MUST(cudaMalloc(&data, 1 << 14));
    MUST(cudaMemset(data, 0, 1 << 14));
    kernel<<<1, 32, shared_bytes>>>(data, arguments...);
    show(label, cudaDeviceSynchronize());
    std::_Exit(0);
  }
  wait(nullptr);
}

extern __shared__ __align__(128) int dynamic[];

__global__ void load_shared(int* data, int index) { *data = ((volatile int*)dynamic)[index]; }

__global__ void store_after_static(int* data, int index) {
  __shared__ volatile int fixed[64];
  fixed[data[0]] = 1;
  dynamic[index] = fixed[data[1]];
}

__device__ __noinline__ int fetch(const int* from) { return *from; }

__global__ void load_by_pointer(int* data, int index) {
  *data = fetch(data + 1) + fetch(dynamic + index);
}

// A generic address is as aligned as the shared one.
__global__ void compare_low_bits(int* data, int index) {
  const int* volatile generic = dynamic + index;
  if ((uintptr_t(generic) ^ __cvta_generic_to_shared(generic)) % 1024 != 0) __trap();
}

enum class Memory { Global, Shared, Local };

__global__ void use_as_global(int* data, Memory memory, bool stores) {
  int own[4] = {};
  own[data[0]] = 1;
  int* volatile* slot = reinterpret_cast<int**>(data + 64) + threadIdx.x;
  *slot = memory == Memory::Global ? data + 1 : memory == Memory::Shared ? dynamic : own;
  if (stores)
    asm volatile("st.global.u32 [%0], 0;" : : "l"(*slot) : "memory");
  else
    data[2] = __ldg(*slot);
}

template <class Fragment, class Element, bool IsShared>
__global__ void load_factor(int* data, int offset, int stride) {
  Fragment factor;
  load_matrix_sync(factor, (Element*)(IsShared ? dynamic : data) + offset, stride);
  for (int i = 0; i < factor.num_elements; ++i) data[2048 + 32 * i + threadIdx.x] = factor.x[i];
}

template <int M, int N, layout_t Layout>
__global__ void store_sums(int* data, int offset) {
  fragment<accumulator, M, N, 16, float> sums;
  load_matrix_sync(sums, (float*)data + 2048, 32, Layout);
  store_matrix_sync((float*)data + offset, sums, 32, Layout);
}

__global__ void load_rows(int* data, int offset) {
  const unsigned row = __cvta_generic_to_shared(dynamic) + 32 * threadIdx.x + offset;
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(*data) : "r"(row));
}

__device__ __noinline__ int descend(int depth, int index) {
  volatile int own[24];
  own[index] = depth;
  return depth == 0 ? 0 : descend(depth - 1, index) * 3 + own[index];
}

template <int OwnWords>
__global__ void recurse(int* data, int depth) {
  volatile int own[OwnWords];
  own[data[0]] = 1;
  data[2] = descend(depth, data[0]) + own[data[1]];
}

int main() {
  attempt("last word of the granule", load_shared, 130, 63);
  attempt("first word after it", load_shared, 130, 64);
  attempt("no shared memory at all", load_shared, 0, 0);
  attempt("with static memory, inside", store_after_static, 100, 31);
  attempt("with static memory, outside", store_after_static, 100, 32);
  attempt("through a generic pointer, inside", load_by_pointer, 300, 95);
  attempt("through a generic pointer, outside", load_by_pointer, 300, 96);
  attempt("low bits of a generic pointer", compare_low_bits, 300, 0);

  attempt("__ldg of global memory", use_as_global, 64, Memory::Global, false);
  attempt("__ldg of shared memory", use_as_global, 64, Memory::Shared, false);
  attempt("__ldg of local memory", use_as_global, 64, Memory::Local, false);
  attempt("st.global to shared memory", use_as_global, 64, Memory::Shared, true);

  using Halves = fragment<matrix_a, 16, 16, 16, half, col_major>;
  using BytesAcross = fragment<matrix_b, 16, 16, 16, signed char, row_major>;
  attempt("global halves at 2", load_factor<Halves, half, false>, 0, 2, 16);
  attempt("global halves at 1", load_factor<Halves, half, false>, 0, 1, 16);
  attempt("shared halves at 8 by 24", load_factor<Halves, half, true>, 4096, 8, 24);
  attempt("shared halves at 4", load_factor<Halves, half, true>, 4096, 4, 16);
  attempt("shared halves by 20", load_factor<Halves, half, true>, 4096, 0, 20);
  attempt("shared halves by 17", load_factor<Halves, half, true>, 4096, 0, 17);
  attempt("shared bytes across k at 1", load_factor<BytesAcross, signed char, true>, 4096, 1, 16);
  attempt("rows of sums at 1", store_sums<16, 16, mem_row_major>, 0, 1);
  attempt("columns of sums at 1", store_sums<16, 16, mem_col_major>, 0, 1);
  attempt("rows of wide sums at 1", store_sums<8, 32, mem_row_major>, 0, 1);
  attempt("columns of wide sums at 1", store_sums<8, 32, mem_col_major>, 0, 1);
  attempt("ldmatrix at 16", load_rows, 4096, 16);
  attempt("ldmatrix at 8", load_rows, 4096, 8);

  attempt("recursion that fits", recurse<1>, 0, 6);
  attempt("recursion that does not", recurse<1>, 0, 12);
  attempt("recursion below a large frame", recurse<200>, 0, 6);
}
