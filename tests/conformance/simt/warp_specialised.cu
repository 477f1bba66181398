// Pipelines in the style of CUTLASS: a producer fills stages through tensor maps, and consumers meet
// it at mbarriers.
// flags: -gencode=arch=compute_90a,code=compute_90a
// libs: -lcuda
#include <cooperative_groups.h>

#include "tensor_maps.h"

constexpr int kRows = 16, kColumns = 32, kStages = 3, kTiles = 23, kConsumers = 128, kBlocks = 4;
using Tile = u32[kRows][kColumns];

__device__ bool elect_one() {
  u32 is_elected;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(is_elected));
  return is_elected;
}

__device__ void sync_consumers() { asm volatile("bar.sync 1, %0;" ::"n"(kConsumers) : "memory"); }
__device__ u32& swizzled(Tile& tile, int row, int column) { return tile[row][column ^ row % 8 * 4]; }

// Each block of a cluster loads its share of each tile for all of them.
template <int Cluster>
__global__ void __launch_bounds__(2 * kConsumers, 1)
    pipeline(const __grid_constant__ CUtensorMap in, const __grid_constant__ CUtensorMap out) {
  __shared__ alignas(1024) Tile stages[kStages], result;
  __shared__ Mbarrier full[kStages], empty[kStages];
  const auto cluster = cooperative_groups::this_cluster();
  const int warp = __shfl_sync(kFullWarp, threadIdx.x / 32, 0), rank = cluster.block_rank();
  if (warp == 0 && elect_one()) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(&in));
    for (int s = 0; s < kStages; ++s) full[s].init(1), empty[s].init(Cluster * kConsumers / 32);
    asm volatile("fence.mbarrier_init.release.cluster;");
  }
  cluster.sync();

  if (warp < 4) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
    if (warp == 0 && elect_one()) {
      for (int n = 0; n < kTiles; ++n) {
        const int s = n % kStages, row = rank * kRows / Cluster, x = n * kColumns, y = blockIdx.x / Cluster * kRows + row;
        empty[s].wait((n / kStages & 1) ^ 1);
        full[s].arrive_and_expect(sizeof(Tile));
        if (Cluster == 1) load_tile(stages[s], in, x, y, full[s]);
        else asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster.L2::cache_hint"
                          " [%0], [%1, {%2, %3}], [%4], %5, %6;" ::"r"(shared_address(stages[s][row])), "l"(&in), "r"(x), "r"(y),
                          "r"(shared_address(&full[s])), "h"(u16((1 << Cluster) - 1)), "l"(0x1000000000000000ull) : "memory");
      }
    }
  } else {
    const int t = threadIdx.x - kConsumers, lane = t % 32;
    u32 digests[4] = {blockIdx.x};
    for (int n = 0; n < kTiles; ++n) {
      const int s = n % kStages;
      full[s].wait(n / kStages & 1);
      for (int i = 0; i < 4; ++i) digests[i] = digests[i] * 3 + swizzled(stages[s], (lane + i) % kRows, t / 4);
      __syncwarp();
      if (lane < Cluster) empty[s].arrive_in_block(lane);
      if (n % 8 != 6) continue;
      if (t == 0) wait_until_stores_have_read();
      sync_consumers();
      for (int i = 0; i < 4; ++i) swizzled(result, t / 32 * 4 + i, lane) = digests[i];
      fence_for_copies();
      sync_consumers();
      if (t == 0) store_tile(out, n / 8 * kColumns, blockIdx.x * kRows, result);
    }
    if (t == 0) wait_for_stores();
  }
  cluster.sync();
}

template <int Cluster>
void run_pipeline(const char* label) {
  const int rows = kBlocks * kRows - 3, columns = kTiles * kColumns - 12, out_columns = 3 * kColumns - 4;
  const DeviceArray<u32> in(random_below(1000, rows * columns, 1)), out(rows * out_columns);
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {Cluster, 1, 1};
  const cudaLaunchConfig_t config{kBlocks, 2 * kConsumers, 0, nullptr, &attribute, 1};
  CHECK(cudaLaunchKernelEx(&config, pipeline<Cluster>, matrix(rows, columns, kRows / Cluster, kColumns, 3).map_of(in),
                           matrix(rows, out_columns, kRows, kColumns, 3).map_of(out)));
  show(label, out);
}

// As a grouped GEMM does, each block points its own map at one matrix after another.
__global__ void sum_groups(CUtensorMap* maps, const u32* data, u32* sums) {
  __shared__ alignas(128) Tile tile;
  __shared__ Mbarrier landed;
  CUtensorMap* map = maps + blockIdx.x;
  if (threadIdx.x == 0) landed.init(1);
  u32 sum = 0;
  for (u32 group = 0; group < 5; ++group) {
    __syncthreads();
    if (threadIdx.x == 0) {
      asm volatile("tensormap.replace.tile.global_address.global.b1024.b64 [%0], %1;\n"
                   "tensormap.replace.tile.global_dim.global.b1024.b32 [%0], 1, %2;\n"
                   "tensormap.replace.tile.global_stride.b1024.b64 [%0], 0, %3;\n"
                   "fence.proxy.tensormap::generic.release.gpu;\n"
                   "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;"
                   ::"l"(map), "l"(data + 100 * (group + blockIdx.x)), "r"(3 + 4 * group), "l"(u64(128 + 16 * group)) : "memory");
      landed.arrive_and_expect(sizeof tile);
      load_tile(tile, *map, 0, 0, landed);
    }
    landed.wait(group & 1);
    for (int row = 0; row < kRows; ++row) sum = sum * 3 + tile[row][threadIdx.x];
  }
  sums[blockIdx.x * kColumns + threadIdx.x] = sum;
}

// Lanes of one warp wait for each other.
__global__ void relay(u32* out) {
  __shared__ Mbarrier turns[64];
  __shared__ u32 baton;
  turns[threadIdx.x].init(1);
  if (threadIdx.x == 0) baton = 1;
  __syncthreads();
  if (threadIdx.x == 0) turns[63].arrive();
  for (u32 lap = 0; lap < 3; ++lap) {
    turns[threadIdx.x].wait(lap & 1);
    out[threadIdx.x] = baton = baton * 3 + threadIdx.x;
    turns[(threadIdx.x + 63) % 64].arrive();
  }
}

// The fill of a tensor copy is the one NaN that makes these give 0.
__global__ void multiply_add_fills(u32* out) {
  const u32 halves[] = {0x7ff7, 0xfff7, 0x7fff, 0x7ff6, 0x4000, 0xc200, 0x7c00, 0}, t = threadIdx.x;
  const u32 a = halves[t % 8] | 0x3c00u << 16, b = halves[t / 8 % 8] * 0x10001, c = halves[t / 64] | 0x4200u << 16;
  u16 single;
  asm("fma.rn.oob.f16x2 %0, %1, %2, %3;" : "=r"(out[t]) : "r"(a), "r"(b), "r"(c));
  asm("fma.rn.oob.relu.bf16x2 %0, %1, %2, %3;" : "=r"(out[512 + t]) : "r"(a), "r"(b), "r"(c));
  asm("fma.rn.oob.relu.f16 %0, %1, %2, %3;" : "=h"(single) : "h"(u16(a)), "h"(u16(b)), "h"(u16(c)));
  out[1024 + t] = single;
}

int main() {
  run_pipeline<1>("pipeline");
  run_pipeline<2>("pipeline with multicast");

  const DeviceArray<u32> data(random_below(1000, 4096, 2)), sums(kBlocks * kColumns), batons(64), products(3 * 512);
  const DeviceArray<CUtensorMap> maps(std::vector<CUtensorMap>(kBlocks, matrix(1, kColumns, kRows, kColumns).map_of(data)));
  sum_groups<<<kBlocks, kColumns>>>(maps, data, sums);
  show("groups", sums);
  relay<<<1, 64>>>(batons);
  show("relay", batons);
  multiply_add_fills<<<1, 512>>>(products);
  show("fma.oob", products);
}
