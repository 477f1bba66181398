// The reductions and scans of cooperative groups that end in one of libcu++'s atomics. libcu++
// comes first, since it declares the groups ahead.
#include <cuda/atomic>
#include <cuda/barrier>

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "simt_check.h"

namespace cg = cooperative_groups;
using Atomic = cuda::atomic_ref<u32, cuda::thread_scope_device>;

// Each tile has eight totals of its own.
template <unsigned kSize>
__global__ void update(u32* totals, u32* scans) {
  const auto tile = cg::tiled_partition<kSize>(cg::this_thread_block());
  const u32 value = scramble(threadIdx.x) % 1000;
  totals += 8 * tile.meta_group_rank();
  scans += 3 * threadIdx.x;
  cg::reduce_update_async(tile, Atomic(totals[0]), value, cg::plus<u32>());
  cg::reduce_update_async(tile, Atomic(totals[1]), value, cg::less<u32>());
  cg::reduce_update_async(tile, Atomic(totals[2]), value, [](u32 a, u32 b) { return a ^ b; });
  cg::reduce_store_async(tile, Atomic(totals[3]), value, cg::greater<u32>());
  cg::reduce_store_async(tile, &totals[4], value, cg::bit_or<u32>());
  scans[0] = cg::inclusive_scan_update(tile, Atomic(totals[5]), value);
  scans[1] = cg::exclusive_scan_update(tile, Atomic(totals[6]), value);
  scans[2] = cg::exclusive_scan_update(tile, Atomic(totals[7]), value, cg::greater<u32>());
}

template <unsigned kSize>
void run() {
  const DeviceArray<u32> totals(random_below(500, 8 * 128 / kSize, 1)), scans(3 * 128);
  update<kSize><<<1, 128>>>(totals, scans);
  std::printf("tiles of %u\n", kSize);
  show("  totals", totals);
  show("  scans", scans);
}

int main() {
  run<8>();
  run<32>();
  run<64>();
}
