// The grid groups of NVIDIA's device runtime, which Numba calls. A handle is the address of the
// cooperative launch's workspace, or 0 in any other launch.
#include "compiler/device/bitcode/scalar.h"

namespace hostwarp::device {
namespace {

using abi::Fact;

// As cooperative_groups.h has it, so that one kernel may use both.
struct GridWorkspace {
  u32 size;
  u32 arrivals;
};

// The arrivals of all blocks add up to this, so the bit flips when the last one comes.
constexpr u32 kPhase = 1U << 31;

[[gnu::always_inline]] u32 blocksInGrid() {
  return __hw_grid_size(0) * __hw_grid_size(1) * __hw_grid_size(2);
}

[[gnu::always_inline]] u32 threadsInBlock() {
  return __hw_block_size(0) * __hw_block_size(1) * __hw_block_size(2);
}

[[gnu::always_inline]] u32 blockRank() {
  return (__hw_block_index(2) * __hw_grid_size(1) + __hw_block_index(1)) * __hw_grid_size(0) +
         __hw_block_index(0);
}

}  // namespace

extern "C" {

u64 cudaCGGetIntrinsicHandle(u32 /*scope*/) {
  return __hw_launch_fact(Fact::EnvReg1) << 32 | __hw_launch_fact(Fact::EnvReg2);
}

u32 cudaCGSynchronize(u64 handle, u32 /*flags*/) {
  if (handle == 0) __hw_fault(abi::Fault::Trap);
  u32* arrivals = &reinterpret_cast<GridWorkspace*>(handle)->arrivals;
  __hw_barrier(0, 0);
  if (__hw_thread() == 0) {
    const u32 share = blockRank() == 0 ? kPhase - (blocksInGrid() - 1) : 1;
    const u32 before = __atomic_fetch_add(arrivals, share, __ATOMIC_ACQ_REL);
    while (((before ^ __atomic_load_n(arrivals, __ATOMIC_ACQUIRE)) & kPhase) == 0) continue;
  }
  __hw_barrier(0, 0);
  return 0;
}

u32 cudaCGSynchronizeGrid(u64 handle, u32 flags) { return cudaCGSynchronize(handle, flags); }

u32 cudaCGGetSize(u32* threads, u32* grids, u64 /*handle*/) {
  *threads = blocksInGrid() * threadsInBlock();
  *grids = 1;
  return 0;
}

u32 cudaCGGetRank(u32* thread, u32* grid, u64 /*handle*/) {
  *thread = blockRank() * threadsInBlock() + __hw_thread();
  *grid = 0;
  return 0;
}

}  // extern "C"

}  // namespace hostwarp::device
