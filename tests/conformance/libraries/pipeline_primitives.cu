// The asynchronous copies of cuda_pipeline.h, and the barriers that they can arrive on.
#include <cuda_awbarrier.h>
#include <cuda_pipeline.h>

#include "simt_check.h"

namespace ex = nvcuda::experimental;

constexpr int kThreads = 64, kStages = 3, kWords = 4 * kThreads;

// Stage s copies 4 << s bytes for each thread, and clears the last few of them in odd threads.
__global__ void staged(const u32* in, u32* out) {
  __shared__ __align__(16) u32 stages[kStages][kWords];
  for (int stage = 0; stage < kStages; ++stage) {
    const int at = threadIdx.x << stage;
    __pipeline_memcpy_async(&stages[stage][at], &in[stage * kWords + at], 4 << stage,
                            threadIdx.x % 2 * (3 << stage));
    __pipeline_commit();
  }
  for (int stage = 0; stage < kStages; ++stage) {
    __pipeline_wait_prior(kStages - 1 - stage);
    __syncthreads();
    for (int i = threadIdx.x; i < kThreads << stage; i += kThreads)
      out[stage * kWords + i] = stages[stage][(kThreads << stage) - 1 - i];
  }
}

// Half of the threads drop out after the first phase.
__global__ void with_primitive_barrier(const u32* in, u32* out) {
  __shared__ __mbarrier_t barrier;
  __shared__ u32 words[2][kThreads];
  const u32 t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, kThreads);
  __syncthreads();
  __pipeline_memcpy_async(&words[0][t], &in[t], 4);
  __pipeline_arrive_on(&barrier);
  if (t >= kThreads / 2) {
    __mbarrier_arrive_and_drop(&barrier);
    return;
  }
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  for (SpinLimit limit; !__mbarrier_test_wait(&barrier, token); limit.tick()) {}
  words[1][t] = words[0][kThreads - 1 - t];
  __mbarrier_arrive(&barrier);
  for (SpinLimit limit; !__mbarrier_try_wait_parity(&barrier, true, 100); limit.tick()) {}
  out[t] = words[1][t ^ 5];
}

__global__ void with_classes(const u32* in, u32* out) {
  __shared__ ex::awbarrier barrier;
  __shared__ uint4 wide[kThreads];
  __shared__ __align__(16) u32 padded[kThreads][4];
  __shared__ u16 narrow[kThreads];
  const u32 t = threadIdx.x;
  if (t == 0) ex::init(&barrier, kThreads);
  padded[t][2] = 1;
  __syncthreads();

  ex::pipeline pipe;
  ex::memcpy_async(wide[t], reinterpret_cast<const uint4*>(in)[t], pipe);
  const size_t first = pipe.commit();
  ex::memcpy_async(narrow[t], reinterpret_cast<const u16*>(in)[t], pipe);
  const size_t second = pipe.commit();
  pipe.wait(second);  // For the batches before that one.
  out[t] = wide[t].w + first + 10 * second;
  pipe.wait_prior<0>();
  out[kThreads + t] = narrow[t];

  ex::memcpy_async(&padded[t], reinterpret_cast<const u32(*)[2]>(in) + 2 * t, pipe);
  pipe.arrive_on(barrier);
  barrier.arrive_and_wait();
  out[2 * kThreads + t] = padded[t ^ 33][1] + padded[t ^ 33][2];
}

int main() {
  const DeviceArray<u32> in(values_of<u32>(kStages * kWords, scramble));
  const auto run = [&](const char* label, void (*kernel)(const u32*, u32*), int words) {
    const DeviceArray<u32> out(words);
    kernel<<<1, kThreads>>>(in, out);
    show(label, out);
  };
  run("stages", staged, kStages * kWords);
  run("primitive barrier", with_primitive_barrier, kThreads / 2);
  run("classes", with_classes, 3 * kThreads);
  show("largest count", __mbarrier_maximum_count());
}
