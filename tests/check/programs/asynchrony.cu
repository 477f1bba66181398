// Copies that a thread starts and must wait for, and launches that may start early.
#include "scenario.h"

__device__ unsigned sharedAddressOf(const void* pointer) {
  return __cvta_generic_to_shared(pointer);
}

__device__ void startCopy(int* to, const int* from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;"
               :
               : "r"(sharedAddressOf(to)), "l"(from)
               : "memory");
}

#define PTX(text) asm volatile(text : : : "memory")

__global__ void readOwnCopy(bool waits, const int* in, int* out) {
  __shared__ int tile[64];
  startCopy(&tile[threadIdx.x], &in[threadIdx.x]);
  if (waits) PTX("cp.async.wait_all;");
  out[threadIdx.x] = tile[threadIdx.x];  // <- own_copy
}

SCENARIO(own_copy, "missing-wait") { readOwnCopy<<<1, 64>>>(!faulty, zeros(64), zeros(64)); }

__global__ void readOthersCopy(bool waitsFirst, const int* in, int* out) {
  __shared__ int tile[64];
  startCopy(&tile[threadIdx.x], &in[threadIdx.x]);
  if (waitsFirst) PTX("cp.async.wait_all;");
  __syncthreads();
  PTX("cp.async.wait_all;");
  if (threadIdx.x >= 32) out[threadIdx.x] = tile[63 - threadIdx.x];  // <- wait_after_barrier
}

SCENARIO(wait_after_barrier, "missing-wait") {
  readOthersCopy<<<1, 64>>>(!faulty, zeros(64), zeros(64));
}

__global__ void doubleBuffer(bool waitsEnough, bool commits, const int* in, int* out) {
  __shared__ int tiles[2][64];
  int sum = 0;
  startCopy(&tiles[0][threadIdx.x], &in[threadIdx.x]);
  PTX("cp.async.commit_group;");
  for (int step = 0; step < 4; ++step) {
    if (step < 3) startCopy(&tiles[~step & 1][threadIdx.x], &in[64 * step + 64 + threadIdx.x]);
    if (step < 3 || commits) PTX("cp.async.commit_group;");
    if (waitsEnough) PTX("cp.async.wait_group 1;");
    PTX("cp.async.wait_group 2;");
    __syncthreads();
    sum += tiles[step & 1][63 - threadIdx.x];  // <- one_group_too_few last_group
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

SCENARIO(one_group_too_few, "missing-wait") {
  doubleBuffer<<<1, 64>>>(!faulty, true, zeros(256), zeros(64));
}

SCENARIO(last_group, "missing-wait") {
  doubleBuffer<<<1, 64>>>(true, !faulty, zeros(256), zeros(64));
}

__device__ void awaitFirstPhase(unsigned barrier) {
  for (unsigned hasEnded = 0; !hasEnded;) {
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
        : "=r"(hasEnded)
        : "r"(barrier)
        : "memory");
  }
}

__device__ void startBulkLoad(int* to, const int* from, unsigned barrier) {
  asm volatile(
      "mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;"
      "mbarrier.arrive.expect_tx.shared.b64 _, [%0], 256;"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], 256, [%0];"
      :
      : "r"(barrier), "r"(sharedAddressOf(to)), "l"(from)
      : "memory");
}

__global__ void loadInBulk(int waiters, int stage, const int* in, int* out) {
  __shared__ __align__(16) int tiles[2][64];
  __shared__ unsigned long long barriers[2];
  if (threadIdx.x == 0) {
    for (int i = 0; i < 2; ++i) startBulkLoad(tiles[i], in + 64 * i, sharedAddressOf(&barriers[i]));
  }
  __syncthreads();
  if (threadIdx.x < waiters) awaitFirstPhase(sharedAddressOf(&barriers[stage]));
  out[threadIdx.x] = tiles[0][threadIdx.x];  // <- one_warp_waits other_stage
  for (auto& barrier : barriers) awaitFirstPhase(sharedAddressOf(&barrier));
}

SCENARIO(one_warp_waits, "missing-wait") {
  loadInBulk<<<1, 64>>>(faulty ? 32 : 64, 0, zeros(128), zeros(64));
}

SCENARIO(other_stage, "missing-wait") { loadInBulk<<<1, 64>>>(64, faulty, zeros(128), zeros(64)); }

__global__ void copyAndArrive(bool attaches, const int* in, int* out) {
  __shared__ int tile[64];
  __shared__ unsigned long long word;
  const unsigned barrier = sharedAddressOf(&word);
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], 64;" : : "r"(barrier) : "memory");
  __syncthreads();
  startCopy(&tile[threadIdx.x], &in[threadIdx.x]);
  if (attaches)
    asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" : : "r"(barrier) : "memory");
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" : : "r"(barrier) : "memory");
  awaitFirstPhase(barrier);
  out[threadIdx.x] = tile[63 - threadIdx.x];  // <- barrier_without_copies
}

SCENARIO(barrier_without_copies, "missing-wait") {
  copyAndArrive<<<1, 64>>>(!faulty, zeros(64), zeros(64));
}

enum Wait { kNone, kForReads, kForAll };

__global__ void storeInBulk(Wait wait, bool readsBack, int* out) {
  __shared__ __align__(16) int tile[64];
  tile[threadIdx.x] = threadIdx.x;
  PTX("fence.proxy.async;");
  __syncthreads();
  if (threadIdx.x == 0) {
    asm volatile(
        "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256; cp.async.bulk.commit_group;"
        :
        : "l"(out), "r"(sharedAddressOf(tile))
        : "memory");
    if (wait == kForReads) PTX("cp.async.bulk.wait_group.read 0;");
    if (wait == kForAll) PTX("cp.async.bulk.wait_group 0;");
  }
  __syncthreads();
  tile[threadIdx.x] = 0;                                    // <- source_overwritten
  if (readsBack) out[64 + threadIdx.x] = out[threadIdx.x];  // <- target_read_back
  PTX("cp.async.bulk.wait_group 0;");
}

SCENARIO(source_overwritten, "missing-wait") {
  storeInBulk<<<1, 64>>>(faulty ? kNone : kForReads, false, zeros(128));
}

SCENARIO(target_read_back, "missing-wait") {
  storeInBulk<<<1, 64>>>(faulty ? kForReads : kForAll, true, zeros(128));
}

__global__ void produce(const int* early, const int* late, int* out) {
  const int first = early[threadIdx.x];
  if (first) out[64] = 1;
  PTX("griddepcontrol.launch_dependents;");
  const int second = late[threadIdx.x];  // <- input_overwritten
  out[threadIdx.x] = first + second;     // <- dependent_launch dependent_node
}

__global__ void consume(int waiters, int* scratch, const int* in, int* out) {
  scratch[threadIdx.x] = 1;  // <- input_overwritten
  if (threadIdx.x < waiters) PTX("griddepcontrol.wait;");
  __syncthreads();
  out[threadIdx.x] = in[threadIdx.x];  // <- dependent_launch dependent_node
}

struct Pair {
  void launch(int waiters, int* scratch) const {
    cudaLaunchAttribute attribute{cudaLaunchAttributeProgrammaticStreamSerialization};
    attribute.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{1, 64, 0, stream, &attribute, 1};
    produce<<<1, 64, 0, stream>>>(early, late, middle);
    cudaLaunchKernelEx(&config, consume, waiters, scratch, middle, out);
  }

  int *early = zeros(64), *late = zeros(64), *middle = zeros(65), *out = zeros(64);
  cudaStream_t stream = newStream();
};

SCENARIO(dependent_launch, "missing-wait") { Pair().launch(faulty ? 0 : 1, zeros(64)); }

SCENARIO(input_overwritten, "missing-wait") {
  const Pair pair;
  pair.launch(64, faulty ? pair.late : pair.early);
}

SCENARIO(dependent_node, "missing-wait") {
  const Pair pair;
  int* scratch = zeros(64);
  cudaStreamBeginCapture(pair.stream, cudaStreamCaptureModeGlobal);
  pair.launch(faulty ? 0 : 64, scratch);
  launchCapture(pair.stream);
}
