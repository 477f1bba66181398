// WMMA moves elements in pairs where it can, and then rounds an odd stride down.
#include <cuda_fp16.h>
#include <mma.h>

#include "../api_check.h"

using namespace nvcuda::wmma;

constexpr int kWords = 1024;

template <class Layout>
__global__ void copy(const half* in, int in_stride, float* out, int out_stride, layout_t layout) {
  __shared__ __align__(32) half identity[256];
  for (int i = threadIdx.x; i < 256; i += 32) identity[i] = i / 16 == i % 16;
  __syncwarp();
  fragment<matrix_a, 16, 16, 16, half, Layout> left;
  fragment<matrix_b, 16, 16, 16, half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> sums;
  load_matrix_sync(left, in, in_stride);
  load_matrix_sync(right, identity, 16);
  fill_fragment(sums, 0);
  mma_sync(sums, left, right, sums);
  store_matrix_sync(out, sums, out_stride, layout);
}

template <class Layout>
void attempt(const char* label, int in_stride, int out_stride, layout_t layout) {
  half* in;
  float* out;
  MUST(cudaMallocManaged(&in, kWords * sizeof *in));
  MUST(cudaMallocManaged(&out, kWords * sizeof *out));
  for (int i = 0; i < kWords; ++i) {
    in[i] = i;
    out[i] = -1;
  }
  copy<Layout><<<1, 32>>>(in, in_stride, out, out_stride, layout);
  MUST(cudaDeviceSynchronize());
  show(label, out[out_stride], out[2 * out_stride], out[5 * out_stride + 1]);
}

int main() {
  attempt<row_major>("even", 18, 18, mem_row_major);
  attempt<row_major>("odd rows of a factor", 19, 18, mem_row_major);
  attempt<col_major>("odd columns of a factor", 19, 18, mem_col_major);
  attempt<row_major>("odd rows of sums", 18, 19, mem_row_major);
  attempt<col_major>("odd columns of sums", 18, 19, mem_col_major);
}
