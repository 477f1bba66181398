// Ranks, sizes and shuffles of each kind of cooperative group, also through the generic type.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "simt_check.h"

namespace cg = cooperative_groups;

constexpr int kBlock = 128;

__device__ u32 sum_through_memory(cg::thread_group group, u32* scratch, u32 value) {
  for (u32 half = group.size() / 2; half > 0; half /= 2) {
    scratch[group.thread_rank()] = value;
    group.sync();
    if (group.thread_rank() < half) value += scratch[group.thread_rank() + half];
    group.sync();
  }
  return value;
}

template <class Group>
__device__ u32 place(const Group& group) {
  return ((group.meta_group_size() * 100 + group.meta_group_rank()) * 100 + group.size()) * 100 + group.thread_rank();
}

template <unsigned kSize>
__device__ u32 last_of(cg::thread_block_tile<kSize> tile, u32 value) {
  return tile.shfl(value, kSize - 1);
}

__global__ void probe(int kind, const u32* in, u32* out) {
  __shared__ u32 scratch[kBlock];
  const cg::thread_block block = cg::this_thread_block();
  const u32 t = block.thread_rank(), value = in[t];
  const auto warp = cg::tiled_partition<32>(block);
  const auto odd = cg::binary_partition(warp, value % 2 == 1);
  const auto wide = cg::tiled_partition<64>(block);
  switch (kind) {
    case 0: out[t] = sum_through_memory(block, scratch, value); break;
    case 1: out[t] = sum_through_memory(cg::tiled_partition(block, 8), scratch + t / 8 * 8, value); break;
    case 2: out[t] = place(cg::tiled_partition<4>(warp)) + place(cg::tiled_partition<16>(block)); break;
    case 3: out[t] = place(odd); break;
    case 4: out[t] = place(cg::labeled_partition(warp, value % 3)); break;
    case 5: out[t] = place(cg::tiled_partition(odd, 4)); break;
    case 6: out[t] = odd.shfl_up(value, 2) + 100 * odd.shfl_down(value, 3); break;
    case 7: out[t] = odd.ballot(value > 50) ^ odd.match_any(value % 4); break;
    case 8: out[t] = cg::tiled_partition<8>(warp).match_any(value % 2) + 1000 * last_of<32>(warp, value); break;
    case 9: out[t] = u32(warp.shfl_xor(make_double2(t, value), 5).y); break;
    case 10: out[t] = cg::exclusive_scan(wide, value) + 10000 * (wide.any(value == 7) + 2 * wide.all(value > 0)); break;
    case 11: out[t] = __float_as_uint(cg::reduce(warp, 1.0f / (value + 1), cg::plus<float>())); break;
    default:
      cg::memcpy_async(block, scratch, in, sizeof scratch);
      cg::wait(block);
      out[t] = scratch[kBlock - 1 - t];
  }
}

int main() {
  const char* labels[] = {"block", "run-time tile", "nested tiles", "binary partition", "labelled partition",
                          "tile of a partition", "partition shuffles", "partition votes", "tile votes",
                          "wide shuffle", "two warps", "order of a float sum", "copy"};
  DeviceArray<u32> in(random_below(100, kBlock, 4)), out(kBlock);
  for (int kind = 0; kind < 13; ++kind) {
    probe<<<1, dim3(16, 4, 2)>>>(kind, in, out);
    show(labels[kind], out);
  }
}
