// Must not compile.
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

__global__ void kernel() {
  cg::tiled_partition<16>(cg::tiled_partition<8>(cg::this_thread_block()));
}
