// Tensor copies through libcu++, with a map from a driver function that the runtime finds.
#include <cudaTypedefs.h>

#include <cuda/barrier>
#include <cuda/ptx>

#include "simt_check.h"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace ptx = cuda::ptx;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

constexpr int kSide = 16, kRows = 40, kColumns = 52;

struct Maps {
  int bias;
  CUtensorMap in, out;
};

// Adds each tile, transposed, to the first.
__global__ void fold_tiles(const __grid_constant__ Maps maps) {
  __shared__ alignas(128) int tile[kSide][kSide], turned[kSide][kSide];
  __shared__ Barrier barrier;
  const bool is_first = threadIdx.x == 0 && threadIdx.y == 0;
  if (is_first) init(&barrier, kSide * kSide);
  ptx::fence_proxy_async();
  __syncthreads();
  Barrier::arrival_token token;
  if (is_first) {
    const int corner[] = {int(blockIdx.x * kSide) - 4, int(blockIdx.y * kSide) - 1};
    ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, &maps.in, corner, cuda::device::barrier_native_handle(barrier));
    token = cuda::device::barrier_arrive_tx(barrier, 1, sizeof tile);
  } else {
    token = barrier.arrive();
  }
  barrier.wait(std::move(token));
  turned[threadIdx.x][threadIdx.y] = tile[threadIdx.y][threadIdx.x] + maps.bias;
  ptx::fence_proxy_async();
  __syncthreads();
  if (!is_first) return;
  const int origin[] = {0, 0};
  ptx::cp_reduce_async_bulk_tensor(ptx::space_global, ptx::space_shared, ptx::op_add, &maps.out, origin, turned);
  ptx::cp_async_bulk_commit_group();
  ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
}

static CUtensorMap map_of(int* data) {
  void* found = nullptr;
  CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &found, 12000, cudaEnableDefault));
  const cuuint64_t sizes[] = {kColumns, kRows}, stride = kColumns * sizeof(int);
  const cuuint32_t box[] = {kSide, kSide}, steps[] = {1, 1};
  CUtensorMap map;
  const CUresult status = reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(found)(
      &map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, data, sizes, &stride, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
      CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  verdict("encoded", status == CUDA_SUCCESS);
  return map;
}

int main() {
  const DeviceArray<int> in(random_below<int>(1000, kRows * kColumns, 1)), out(kRows * kColumns);
  const Maps maps{7, map_of(in), map_of(out)};
  fold_tiles<<<dim3(4, 3), dim3(kSide, kSide)>>>(maps);
  show("folded tiles", out.host(kSide * kColumns));
}
