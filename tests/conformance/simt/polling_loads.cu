// skip: check
// Waits that poll with a load that is neither volatile nor atomic, which is a race by the letter.
#include "simt_check.h"

enum Style { kSleep, kSyncWarp, kBare, kSharedFlag };

// The first warp waits for the last, and gives up after a while.
template <Style style>
__global__ void wait_for_last_warp(int* flags, int* seen) {
  __shared__ int shared_flag;
  if (threadIdx.x == 0) shared_flag = 0;
  __syncthreads();
  if (threadIdx.x >= 64) {
    atomicExch(&shared_flag, 3);
    atomicExch(&flags[style], 3);
  } else if (threadIdx.x < 32) {
    int value = 0;
#pragma unroll 1
    for (int left = 1000000; left > 0 && value == 0; --left) {
      if (style == kSleep) __nanosleep(50);
      if (style == kSyncWarp || style == kSharedFlag) __syncwarp();
      value = style == kSharedFlag ? shared_flag : __ldcg(&flags[style]);
    }
    if (threadIdx.x == 0) seen[style] = value;
  }
}

// The first block waits for all the others.
__global__ void wait_for_blocks(int* flags, int* seen) {
  if (blockIdx.x > 0) {
    __stcg(&flags[blockIdx.x], 1);
    return;
  }
  int arrived = 0;
  for (int left = 1000000; left > 0 && arrived < gridDim.x - 1; --left) {
    arrived = 0;
    for (int block = 1; block < gridDim.x; ++block) arrived += __ldcg(&flags[block]);
  }
  *seen = arrived;
}

int main() {
  DeviceArray<int> flags(4), seen(4), block_flags(6), arrived(1);
  wait_for_last_warp<kSleep><<<1, 96>>>(flags, seen);
  wait_for_last_warp<kSyncWarp><<<1, 96>>>(flags, seen);
  wait_for_last_warp<kBare><<<1, 96>>>(flags, seen);
  wait_for_last_warp<kSharedFlag><<<1, 96>>>(flags, seen);
  show("seen", seen);
  wait_for_blocks<<<6, 1>>>(block_flags, arrived);
  show("blocks that arrived", arrived);
}
