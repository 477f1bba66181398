// flags: -rdc=true
// libs: -lcudadevrt
// The calls that kernels can make: errors, attributes, events, memory, and the order of child grids.
// skip: check
// The child's fault is deliberate, and the checker would report it.
#include "simt_check.h"

#define SAY(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

struct Wide {
  char tag;
  double values[40];
};

__global__ void append(u32* number, u32 digit) { *number = *number * 10 + digit; }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void nothing() {}
__global__ void sum_wide(u32* sum, Wide wide) {
  extern __shared__ u32 parts[];
  parts[threadIdx.y] = wide.tag + wide.values[threadIdx.y];
  __syncthreads();
  atomicAdd(sum, parts[39 - threadIdx.y]);
}

__global__ void errors() {
  nothing<<<1, 2000>>>();
  SAY(cudaPeekAtLastError());
  SAY(cudaGetLastError());
  SAY(cudaGetLastError());
  SAY((nothing<<<0, 1>>>(), cudaGetLastError()));
  SAY((nothing<<<1, 1, 100000>>>(), cudaGetLastError()));
  SAY((bounded<<<1, 128>>>(), cudaGetLastError()));
  cudaStream_t stream;
  cudaEvent_t event;
  SAY(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
  SAY(cudaStreamCreateWithFlags(&stream, 8));
  SAY(cudaEventCreateWithFlags(&event, cudaEventDefault));
  SAY(cudaGetLastError());
  SAY(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  SAY(cudaEventRecord(event, cudaStreamTailLaunch));
  SAY(cudaEventRecord(event, cudaStreamFireAndForget));
  SAY(cudaStreamWaitEvent(cudaStreamFireAndForget, event, 0));
  SAY(cudaStreamDestroy(0));
  void* memory;
  SAY(cudaMalloc(&memory, size_t{1} << 40));
  SAY(cudaMalloc(&memory, 0));
  SAY(cudaFree(nullptr));
  printf("%s\n", cudaGetErrorString(cudaErrorInvalidValue));
}

__global__ void questions() {
  int device = -1, count = 0, value = 0;
  size_t limit = 0;
  cudaGetDevice(&device);
  cudaGetDeviceCount(&count);
  cudaDeviceGetAttribute(&value, cudaDevAttrMaxThreadsPerBlock, device);
  cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount);
  printf("device %d of %d, %d threads, %d launches\n", device, count, value, int(limit));
  SAY(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 99));
  SAY(cudaDeviceGetAttribute(&value, cudaDeviceAttr(9999), 0));
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, (const void*)bounded);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, (const void*)nothing, 256, 0);
  printf("bound %d, PTX %d, %d blocks\n", attributes.maxThreadsPerBlock, attributes.ptxVersion, value);
  cudaFuncCache cache;
  SAY(cudaDeviceGetCacheConfig(&cache));
  SAY(cudaRuntimeGetVersion(&value));
}

__global__ void own_errors(u32* errors) {
  if (threadIdx.x == 1 && blockIdx.x == 0) nothing<<<1, 2000>>>();
  __syncthreads();
  errors[blockIdx.x * blockDim.x + threadIdx.x] = cudaGetLastError() != cudaSuccess;
}

// The threads of a block share its default stream.
__global__ void take_turns(u32* numbers) {
  for (u32 turn = 0; turn < 4; ++turn) {
    if (threadIdx.x == 32 * (3 - turn)) append<<<1, 1>>>(numbers + blockIdx.x, turn + 1);
    __syncthreads();
  }
}

__global__ void with_events(u32* number) {
  cudaStream_t first, second;
  cudaEvent_t event;
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  for (u32 digit = 1; digit <= 3; ++digit) append<<<1, 1, 0, first>>>(number, digit);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event, 0);
  append<<<1, 1, 0, second>>>(number, 4);
  cudaEventDestroy(event);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 5);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 6);
}

__global__ void release(void* memory) { cudaFree(memory); }

__global__ void transfers(u32* words) {
  u32* scratch;
  cudaMalloc(&scratch, 16);
  cudaMemsetAsync(scratch, 0, 16, 0);
  append<<<1, 1>>>(scratch + 1, 7);
  cudaMemcpyAsync(words, scratch, 8, cudaMemcpyDeviceToDevice, 0);
  release<<<1, 1>>>(scratch);
  SAY(cudaMemcpyAsync(words + 8, words + 9, 4, cudaMemcpyHostToDevice, 0));
  SAY(cudaMemcpyAsync(words + 8, words + 9, 4, cudaMemcpyDefault, 0));
  Wide wide = {1};
  for (int i = 0; i < 40; ++i) wide.values[i] = i;
  sum_wide<<<2, dim3(1, 40), 160>>>(words + 10, wide);
}

__global__ void chain(u32* count, u32 left, bool as_tail) {
  ++*count;
  if (left > 1) chain<<<1, 1, 0, as_tail ? cudaStreamTailLaunch : cudaStreamFireAndForget>>>(count, left - 1, as_tail);
}

// Launches that wait for their parent count against cudaLimitDevRuntimePendingLaunchCount.
__global__ void flood(u32* outcome, u32 launches) {
  for (u32 i = 0; i < launches && outcome[0] == cudaSuccess; ++i) {
    nothing<<<1, 1, 0, cudaStreamTailLaunch>>>();
    outcome[0] = cudaGetLastError();
  }
}

__global__ void parent_of_fault() { append<<<1, 1>>>(nullptr, 1); }

int main() {
  errors<<<1, 1>>>();
  questions<<<1, 1>>>();
  finish();
  DeviceArray<u32> own(6), turns(3), number(1), words(11), count(1);
  own_errors<<<2, 3>>>(own);
  show("each thread has its own last error", own);
  take_turns<<<3, 128>>>(turns);
  show("a block's stream", turns);
  with_events<<<1, 1>>>(number);
  show("events, then tails", number);
  transfers<<<1, 1>>>(words);
  show("transfers", words);
  chain<<<1, 1>>>(count, 100, false);
  show("nested grids", count);
  chain<<<1, 1>>>(count, 5000, true);
  show("and a chain of tails", count);
  for (u32 launches : {2000, 5000}) {
    DeviceArray<u32> outcome(1);
    flood<<<1, 1>>>(outcome, launches);
    std::printf("%u pending launches: %s\n", launches, cudaGetErrorName(cudaError_t(outcome.first())));
  }
  parent_of_fault<<<1, 1>>>();
  std::printf("a child's fault: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
