// The base of the groups, which can stand for any of them.
#pragma once

#include <type_traits>

#define HOSTWARP_GROUP __device__ __forceinline__

// Libraries declare the groups ahead, in this inner namespace.
namespace cooperative_groups {
namespace __v1 {}
using namespace __v1;

namespace __v1 {
namespace details {

HOSTWARP_GROUP unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
HOSTWARP_GROUP unsigned lanesBelow() { return __nvvm_read_ptx_sreg_lanemask_lt(); }

template <class Count>
HOSTWARP_GROUP Count volume(dim3 shape) {
  return Count(shape.x) * (shape.y * shape.z);
}
template <class Count>
HOSTWARP_GROUP Count flatten(dim3 index, dim3 shape) {
  return Count(index.z * shape.y + index.y) * shape.x + index.x;
}
HOSTWARP_GROUP unsigned blockThreads() { return volume<unsigned>(blockDim); }
HOSTWARP_GROUP unsigned rankInBlock() { return flatten<unsigned>(threadIdx, blockDim); }

// A barrier for `parties` callers. Together they add 2^31, so each round flips the top bit.
HOSTWARP_GROUP unsigned arrive(unsigned* counter, bool leads, unsigned parties) {
  return __atomic_fetch_add(counter, leads ? 0x80000000u - (parties - 1) : 1, __ATOMIC_ACQ_REL);
}
HOSTWARP_GROUP void await(unsigned* counter, unsigned onArrival) {
  while (((__atomic_load_n(counter, __ATOMIC_ACQUIRE) ^ onArrival) >> 31) == 0) {
  }
}

// A cooperative launch has a workspace: its size, then the grid's barrier.
HOSTWARP_GROUP unsigned* gridWorkspace() {
  unsigned long long address;
  asm("{ .reg .b32 low, high; mov.u32 low, %%envreg2; mov.u32 high, %%envreg1;"
      "  mov.b64 %0, {low, high}; }"
      : "=l"(address));
  return reinterpret_cast<unsigned*>(address);
}
HOSTWARP_GROUP unsigned arriveInGrid() {
  if (!gridWorkspace()) __trap();
  __barrier_sync(0);
  if (rankInBlock() != 0) return 0;
  return arrive(gridWorkspace() + 1, (blockIdx.x | blockIdx.y | blockIdx.z) == 0,
                volume<unsigned>(gridDim));
}
HOSTWARP_GROUP void awaitGrid(unsigned onArrival) {
  if (rankInBlock() == 0) await(gridWorkspace() + 1, onArrival);
  __barrier_sync(0);
}

struct Partition;

}  // namespace details

class thread_group {
 public:
  HOSTWARP_GROUP unsigned long long num_threads() const {
    if (kind_ == Kind::Lanes) return __popc(members_);
    const unsigned long long blocks = details::volume<unsigned long long>(gridDim);
    return details::blockThreads() * (kind_ == Kind::Grid ? blocks : 1);
  }
  HOSTWARP_GROUP unsigned long long size() const { return num_threads(); }

  HOSTWARP_GROUP unsigned long long thread_rank() const {
    if (kind_ == Kind::Lanes) return __popc(members_ & details::lanesBelow());
    const unsigned long long block = details::flatten<unsigned long long>(blockIdx, gridDim);
    return details::blockThreads() * (kind_ == Kind::Grid ? block : 0) + details::rankInBlock();
  }

  HOSTWARP_GROUP void sync() const {
    if (kind_ == Kind::Lanes) {
      __syncwarp(members_);
    } else if (kind_ == Kind::Block) {
      __barrier_sync(0);
    } else {
      details::awaitGrid(details::arriveInGrid());
    }
  }

 protected:
  friend struct details::Partition;
  enum class Kind { Lanes, Block, Grid };

  HOSTWARP_GROUP explicit thread_group(Kind kind, unsigned members = ~0u)
      : kind_(kind), members_(members) {}

  Kind kind_;
  unsigned members_;  // The lanes of this warp that belong.
};

}  // namespace __v1
}  // namespace cooperative_groups
