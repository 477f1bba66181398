#include "scenario.h"

__global__ void countInShared(bool syncs, int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;  // <- cleared_without_barrier
  if (syncs) __syncthreads();
  atomicAdd(&count, 1);  // <- cleared_without_barrier
  __syncthreads();
  if (threadIdx.x == 0) *out = count;
}

SCENARIO(cleared_without_barrier, "race") { countInShared<<<1, 64>>>(!faulty, zeros(1)); }

__global__ void readCountEarly(bool syncs, int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, threadIdx.x);  // <- read_before_atomics_end
  if (syncs) __syncthreads();
  if (threadIdx.x == 127) *out = count;  // <- read_before_atomics_end
}

SCENARIO(read_before_atomics_end, "race") { readCountEarly<<<1, 128>>>(!faulty, zeros(1)); }

__global__ void swapInHalves(int distance, int* out) {
  __shared__ int row[32];
  const int lane = threadIdx.x;
  row[lane] = lane;  // <- syncwarp_of_half
  __syncwarp(0xffffu << (lane & 16));
  out[lane] = row[lane ^ distance];  // <- syncwarp_of_half
}

SCENARIO(syncwarp_of_half, "race") { swapInHalves<<<1, 32>>>(faulty ? 16 : 8, zeros(32)); }

__global__ void swapInPairs(int distance, int* out) {
  __shared__ int row[128];
  row[threadIdx.x] = threadIdx.x;  // <- named_barrier
  asm volatile("bar.sync %0, 64;" : : "r"(1 + threadIdx.x / 64) : "memory");
  out[threadIdx.x] = row[threadIdx.x ^ distance];  // <- named_barrier
}

SCENARIO(named_barrier, "race") { swapInPairs<<<1, 128>>>(faulty ? 64 : 32, zeros(128)); }

__global__ void overwriteBroadcast(bool syncs, int writer, int* out) {
  __shared__ int value;
  if (threadIdx.x == 0) value = out[0];
  __syncthreads();
  out[threadIdx.x] = value;  // <- first_reader_overwrites last_reader_overwrites
  if (syncs) __syncthreads();
  if (threadIdx.x == writer) value = writer;  // <- first_reader_overwrites last_reader_overwrites
  __syncthreads();
  out[threadIdx.x] += value;
}

SCENARIO(first_reader_overwrites, "race") { overwriteBroadcast<<<1, 96>>>(!faulty, 0, zeros(96)); }

SCENARIO(last_reader_overwrites, "race") { overwriteBroadcast<<<1, 96>>>(!faulty, 95, zeros(96)); }

__global__ void smooth(const int* in, int* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int right = in[(i + 1) % count];  // <- stencil_in_place
  __syncthreads();
  out[i] = right + i;  // <- stencil_in_place
}

SCENARIO(stencil_in_place, "race") {
  int* in = zeros(256);
  smooth<<<4, 64>>>(in, faulty ? in : zeros(256), 256);
}

__global__ void mark(int* found, int* who, bool saysWho) {
  *found = 1;
  if (saysWho) *who = blockIdx.x;  // <- same_value_is_no_race
}

SCENARIO(same_value_is_no_race, "race") { mark<<<4, 64>>>(zeros(1), zeros(1), faulty); }

__global__ void storeCopies(int4* values, int odd) {
  __shared__ int4 copies[2];
  int4 own = values[threadIdx.x];
  own.w += threadIdx.x == odd;
  copies[threadIdx.x % 2] = own;  // <- same_vector_is_no_race
  __syncthreads();
  values[threadIdx.x] = copies[own.x];
}

SCENARIO(same_vector_is_no_race, "race") {
  storeCopies<<<1, 64>>>(zeros<int4>(64), faulty ? 5 : -1);
}

__global__ void storeBytes(char* bytes, int stride) {
  bytes[threadIdx.x * stride + blockIdx.x] = threadIdx.x;  // <- neighbouring_bytes
}

SCENARIO(neighbouring_bytes, "race") { storeBytes<<<3, 32>>>(zeros<char>(96), 3 - faulty); }

enum Fence { kNoFence, kBlockFence, kDeviceFence };

__device__ void fence(Fence which) {
  if (which == kBlockFence) __threadfence_block();
  if (which == kDeviceFence) __threadfence();
}

// As it is usually written: no fence after the ticket, and a plain store to reset it.
__global__ void sumInLastBlock(Fence which, int* partial, unsigned* tickets, int* total) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x;  // <- no_fence fence_of_block
    fence(which);
    isLast = atomicInc(tickets, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!isLast) return;
  const int own = partial[threadIdx.x];  // <- no_fence fence_of_block
  atomicAdd(total, own);
  if (threadIdx.x == 0) *tickets = 0;
}

SCENARIO(no_fence, "race") {
  sumInLastBlock<<<64, 64>>>(faulty ? kNoFence : kDeviceFence, zeros(64), zeros<unsigned>(1),
                             zeros(1));
}

SCENARIO(fence_of_block, "race") {
  sumInLastBlock<<<64, 64>>>(faulty ? kBlockFence : kDeviceFence, zeros(64), zeros<unsigned>(1),
                             zeros(1));
}

__global__ void addUnderLock(int* locks, int lockCount, int* total) {
  int* lock = &locks[blockIdx.x % lockCount];
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total += threadIdx.x;  // <- different_locks
  __threadfence();
  atomicExch(lock, 0);
}

SCENARIO(different_locks, "race") { addUnderLock<<<4, 40>>>(zeros(2), 1 + faulty, zeros(1)); }

__global__ void passMessage(bool releases, int* flag, int* message, int* out) {
  if (blockIdx.x == 1) {
    message[threadIdx.x] = threadIdx.x;  // <- release_and_acquire
    __syncthreads();
    if (threadIdx.x != 0) return;
    if (releases) {
      asm volatile("st.release.gpu.u32 [%0], 1;" : : "l"(flag) : "memory");
    } else {
      asm volatile("st.relaxed.gpu.u32 [%0], 1;" : : "l"(flag) : "memory");
    }
    return;
  }
  for (int seen = 0; !seen;)
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(seen) : "l"(flag) : "memory");
  out[threadIdx.x] = message[63 - threadIdx.x];  // <- release_and_acquire
}

SCENARIO(release_and_acquire, "race") {
  passMessage<<<2, 64>>>(!faulty, zeros(1), zeros(64), zeros(64));
}

__global__ void countInBlockScope(int* counters, int stride) {
  atomicAdd_block(&counters[blockIdx.x * stride], 1);  // <- atomic_of_block
}

SCENARIO(atomic_of_block, "race") { countInBlockScope<<<2, 64>>>(zeros(2), !faulty); }

__global__ void multiplyAtomically(bool compares, int* product) {
  if (!compares) {
    *product *= threadIdx.x;  // <- compare_and_swap_loop
    return;
  }
  int old = *product, assumed;
  do {
    assumed = old;
    old = atomicCAS(product, assumed, assumed * 3 + 1);
  } while (assumed != old);
}

SCENARIO(compare_and_swap_loop, "race") { multiplyAtomically<<<4, 64>>>(!faulty, zeros(1)); }

__global__ void __cluster_dims__(2) readNeighbour(bool syncs, int* out) {
  __shared__ int own[32];
  const auto sync = [] {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" : : : "memory");
  };
  own[threadIdx.x] = 0;
  sync();
  own[threadIdx.x] = blockIdx.x + threadIdx.x;  // <- cluster_barrier
  __syncthreads();
  if (syncs) sync();
  const int* other = static_cast<const int*>(__cluster_map_shared_rank(own, blockIdx.x ^ 1));
  out[blockIdx.x * 32 + threadIdx.x] = other[threadIdx.x];  // <- cluster_barrier
  sync();
}

SCENARIO(cluster_barrier, "race") { readNeighbour<<<2, 32>>>(!faulty, zeros(64)); }

__global__ void loadTableInBranch(int loaders, int* out) {
  __shared__ int table[32];
  if (threadIdx.x < loaders) {
    if (threadIdx.x < 32) table[threadIdx.x] = threadIdx.x;
    __syncthreads();  // <- barrier_skipped
  }
  out[threadIdx.x] = table[(threadIdx.x + 1) % 32];
}

SCENARIO(barrier_skipped, "barrier") { loadTableInBranch<<<1, 64>>>(faulty ? 32 : 64, zeros(64)); }

__global__ void vote(unsigned mask, unsigned* out) {
  out[threadIdx.x] = __ballot_sync(mask, threadIdx.x % 2);  // <- lane_not_in_mask
}

SCENARIO(lane_not_in_mask, "barrier") {
  vote<<<1, 32>>>(faulty ? 0xffff : ~0u, zeros<unsigned>(32));
}

__global__ void syncSomeLanes(unsigned mask, int* out) {
  if (threadIdx.x < 16) {
    out[threadIdx.x] = 1;
    __syncwarp(mask);  // <- mask_names_waiting_lanes
  }
  __syncthreads();  // <- mask_names_waiting_lanes
  out[32 + threadIdx.x] = out[threadIdx.x % 16];
}

SCENARIO(mask_names_waiting_lanes, "barrier") {
  syncSomeLanes<<<1, 32>>>(faulty ? ~0u : 0xffff, zeros(64));
}

__global__ void sumSomeLanes(int count, bool guards, int* sum) {
  const unsigned mask = __ballot_sync(~0u, threadIdx.x < count);
  if (threadIdx.x >= count) return;
  int value = threadIdx.x;
  for (int distance = 16; distance > 0; distance /= 2) {
    const int above = __shfl_down_sync(mask, value, distance);  // <- shuffle_from_outside_mask
    if (!guards || threadIdx.x + distance < count) value += above;
  }
  if (threadIdx.x == 0) *sum = value;
}

SCENARIO(shuffle_from_outside_mask, "barrier") { sumSomeLanes<<<1, 32>>>(21, !faulty, zeros(1)); }

__global__ void storeWarpSum(bool sums, int* out) {
  __shared__ int sum;
  int value = threadIdx.x % 32 == 9;
  for (int distance = 16; sums && distance > 0; distance /= 2)
    value += __shfl_xor_sync(~0u, value, distance);
  sum = value;  // <- lanes_store_one_value
  __syncthreads();
  out[threadIdx.x] = sum;
}

SCENARIO(lanes_store_one_value, "race") { storeWarpSum<<<1, 64>>>(!faulty, zeros(64)); }

__global__ void shiftInPlace(bool syncs, volatile int* flag, int* data) {
  if (blockIdx.x == 0) {
    data[threadIdx.x] = data[64 + threadIdx.x];  // <- flag_follows_reads
    if (syncs) __syncthreads();
    if (threadIdx.x == 0) *flag = 1;
  } else {
    while (*flag == 0) continue;
    data[64 + threadIdx.x] = threadIdx.x;  // <- flag_follows_reads
  }
}

SCENARIO(flag_follows_reads, "race") { shiftInPlace<<<2, 64>>>(!faulty, zeros(1), zeros(128)); }

__global__ void overwriteInput(int writer, int* in, int* out) {
  out[blockIdx.x * 32 + threadIdx.x] = in[threadIdx.x];  // <- after_many_readers
  if (blockIdx.x == 39) in[writer] = 1;                  // <- after_many_readers
}

SCENARIO(after_many_readers, "race") {
  overwriteInput<<<40, 32>>>(faulty ? 7 : 32, zeros(33), zeros(40 * 32));
}

__global__ void resetAfterManyPolls(int resetter, unsigned* tickets, unsigned* out) {
  __shared__ volatile unsigned scratch[64];
  for (int i = 0; i < 64; ++i) scratch[i] = i;
  if (blockIdx.x == resetter) {
    *tickets = 0;
  } else if (atomicAdd(tickets, 1) == gridDim.x - 1) {  // <- ticket_reset
    for (int i = 0; i < 64; ++i) *out += scratch[i];
    *tickets = 0;
  }
}

SCENARIO(ticket_reset, "race") {
  resetAfterManyPolls<<<3, 1>>>(faulty ? 0 : -1, zeros<unsigned>(1), zeros<unsigned>(1));
}

__global__ void meetInTwoPlaces(bool isAligned, volatile int* out) {
  if (threadIdx.x < 32) {
    asm volatile("barrier.sync 0;");
    out[threadIdx.x] = 1;
  } else if (isAligned) {
    out[threadIdx.x] = 2;
    __syncthreads();  // <- barrier_in_two_places
  } else {
    asm volatile("barrier.sync 0; // Not merged with the other.");
  }
}

SCENARIO(barrier_in_two_places, "barrier") { meetInTwoPlaces<<<1, 64>>>(faulty, zeros(64)); }

__global__ void __cluster_dims__(2) visitNeighbour(bool syncsFirst, bool syncsLast, int visitor) {
  __shared__ int word;
  const auto sync = [] {
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" : : : "memory");
  };
  if (syncsFirst) sync();
  int* theirs = static_cast<int*>(__cluster_map_shared_rank(&word, blockIdx.x ^ 1));
  if (blockIdx.x == visitor) *theirs = 1;  // <- block_not_started block_has_left block_may_leave
  if (syncsLast) sync();
}

SCENARIO(block_not_started, "cluster-lifetime") { visitNeighbour<<<2, 1>>>(!faulty, true, 0); }

SCENARIO(block_has_left, "cluster-lifetime") { visitNeighbour<<<2, 1>>>(true, !faulty, 1); }

SCENARIO(block_may_leave, "cluster-lifetime") { visitNeighbour<<<2, 1>>>(true, !faulty, 0); }

__global__ void rereadAfterFlag(bool fences, int index, int* data, volatile int* flags, int* out) {
  if (blockIdx.x == 0) {
    flags[0] = 1 + data[0];  // <- cached_neighbour
    while (!flags[32]) continue;
    if (fences) __threadfence();
    *out = data[index];  // <- cached_neighbour
  } else {
    while (!flags[0]) continue;
    data[index] = 42;
    __threadfence();
    flags[32] = 1;
  }
}

SCENARIO(cached_neighbour, "stale-cache") {
  rereadAfterFlag<<<2, 1>>>(!faulty, 1, zeros(8), zeros(64), zeros(1));
}

// Rows of 16 in a padded tile, and every other lane of a warp.
__global__ void fillTile(int pitch, int* out) {
  __shared__ int tile[16 * 18];
  const int place = threadIdx.y * pitch + threadIdx.x;
  if (threadIdx.x % 2 == 0) tile[place] = place;  // <- rows_overlap
  __syncthreads();
  if (threadIdx.x % 2 == 0) out[threadIdx.y * 16 + threadIdx.x] = tile[place];
}

SCENARIO(rows_overlap, "race") { fillTile<<<1, dim3(16, 16)>>>(faulty ? 14 : 18, zeros(256)); }

__global__ void popIfAny(int* count, int* out) {
  if (*count > 0) out[threadIdx.x] = atomicSub(count, 1);
}

__global__ void popAndTell(int* count, int* out) {
  const int seen = *count;  // <- peek_before_atomic
  if (seen > 0) out[threadIdx.x] = atomicSub(count, 1) + seen;
}

SCENARIO(peek_before_atomic, "race") {
  int* count = undefined(1);
  cudaMemset(count, 1, sizeof(int));
  (faulty ? popAndTell : popIfAny)<<<1, 64>>>(count, zeros(64));
}
