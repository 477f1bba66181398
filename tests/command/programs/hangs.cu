// `hangs NAME [SIGNALS]` starts kernels that never end, says so, and waits for them. With SIGNALS,
// it first has SIGINT "handled" or "ignored".
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <string>

__device__ int arrivals, never;
__device__ unsigned result;

__global__ void overshoot(unsigned step, volatile int* started) {
  if (blockIdx.y != 2) return;
  printf("counting\n");
  *started = 1;
  unsigned hash = 0;
  for (unsigned count = 0; count != 1; count += step) hash = hash * 5 + count;  // <- overshoot
  result = hash;
}

__global__ void awaitNothing(volatile int* started) {
  *started = 1;
  while (!*static_cast<volatile int*>(&never)) __nanosleep(100);  // <- awaitNothing
}

// Nobody arrives.
__global__ void awaitPhase(volatile int* started) {
  __shared__ unsigned long long mbarrier;
  const unsigned address = __cvta_generic_to_shared(&mbarrier);
  asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(address) : "memory");
  *started = 1;
#define TEST "{ .reg .pred p; L: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra L; }"
  asm volatile(TEST ::"r"(address) : "memory");  // <- awaitPhase
}

__global__ void meet() {
  if (threadIdx.x == 0) {
    atomicAdd(&arrivals, 1);
    while (atomicAdd(&arrivals, 0) < gridDim.x) continue;  // <- meet
  }
  __syncthreads();
}

__device__ volatile int haveArrived[1024];

__global__ void meetByFlags() {
  haveArrived[blockIdx.x] = 1;
  for (int block = 0; block < gridDim.x; ++block)
    while (!haveArrived[block]) __nanosleep(20);  // <- meetByFlags
}

// It polls, and keeps most of its blocks from starting, but it works.
__global__ void drain(volatile int* started) {
  *started = 1;
  while (atomicAdd(&result, 2) != 1) continue;
}

__global__ void nothing() {}

namespace {

bool hasDefaultAction(int signal) {
  struct sigaction action;
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_DFL;
}

int blocksThatFit(int threads) {
  int multiprocessors, inEach;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&inEach, meet, threads, 0);
  return multiprocessors * inEach;
}

}  // namespace

int main(int count, char** arguments) {
  const std::string name = arguments[1], signals = count > 2 ? arguments[2] : "";
  if (signals == "ignored") std::signal(SIGINT, SIG_IGN);
  if (signals == "handled") std::signal(SIGINT, [](int) { _exit(42); });
  volatile int* started;
  cudaMallocHost(const_cast<int**>(&started), 2 * sizeof(int));
  started[0] = started[1] = 0;
  cudaStream_t other;
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);

  if (name == "fit") {
    for (const int threads : {64, 1024}) {
      const int zero = 0;
      cudaMemcpyToSymbol(arrivals, &zero, sizeof zero);
      meet<<<blocksThatFit(threads), threads>>>();
    }
  } else if (name == "meet" || name == "meetByFlags") {
    (name == "meet" ? meet : meetByFlags)<<<blocksThatFit(512) + 1, 512>>>();
  } else if (name == "brief") {
    awaitNothing<<<1, 1>>>(started);
    while (hasDefaultAction(SIGTERM)) usleep(1000);
    const int one = 1;
    cudaMemcpyToSymbolAsync(never, &one, sizeof one, 0, cudaMemcpyHostToDevice, other);
    cudaDeviceSynchronize();
    return hasDefaultAction(SIGINT) && hasDefaultAction(SIGTERM) ? 0 : 1;
  } else {
    if (name == "overshoot") overshoot<<<dim3(1, 3), 1>>>(2, started);
    if (name == "await" || name == "load") awaitNothing<<<1, 64>>>(started);
    if (name == "phase") awaitPhase<<<1, 1>>>(started);
    if (name == "load") nothing<<<1, 1, 0, other>>>();
    if (name == "drain") drain<<<blocksThatFit(1024) + 1, 1024>>>(started);
    while (!*started || hasDefaultAction(SIGTERM)) usleep(1000);
    if (signals == "locked") flockfile(stdout);
    std::puts("started");
    std::fflush(stdout);
  }
  return cudaDeviceSynchronize();
}
