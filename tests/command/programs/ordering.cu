// `ordering NAME faulty` makes one mistake of order, and `ordering NAME fixed` does the same work
// correctly. Either prints "right" or "wrong", and fails if it is wrong.
#include <cuda_pipeline.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <string>
#include <vector>

namespace {

constexpr int kWords = 1 << 20;
constexpr size_t kBytes = kWords * sizeof(int);

bool fixed;
int *data, *other, *pinned;  // All zeros at first.
cudaStream_t first, second;

int wordAt(const int* address) {
  int word = -1;
  cudaDeviceSynchronize();
  cudaMemcpy(&word, address, sizeof word, cudaMemcpyDeviceToHost);
  return word;
}

void orderIfFixed(cudaStream_t earlier, cudaStream_t later) {
  cudaEvent_t event;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaEventRecord(event, earlier);
  if (fixed) cudaStreamWaitEvent(later, event);
}

template <class Kernel>
void load(Kernel kernel) {
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, kernel);
}

__global__ void put(int* to, int value) { *to = value; }
__global__ void move(int* to, const int* from) { *to = *from; }

// The host and its transfers. A busy machine may delay the host, so each has several tries.

template <class Try>
bool always(Try isRight) {
  bool right = true;
  for (int round = 1; round <= 20; ++round) {
    right &= isRight(round);
    cudaDeviceSynchronize();
  }
  return right;
}

bool readEarly() {
  return always([](int round) {
    cudaMemcpy(data, &round, sizeof round, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    cudaMemcpyAsync(pinned, data, sizeof(int), cudaMemcpyDeviceToHost, first);
    cudaStreamSynchronize(fixed ? first : second);
    return *static_cast<volatile int*>(pinned) == round;
  });
}

bool reuseEarly() {
  return always([](int round) {
    *pinned = round;
    cudaMemcpyAsync(data, pinned, 1 << 16, cudaMemcpyHostToDevice, first);
    while (fixed && cudaStreamQuery(first) == cudaErrorNotReady) {
    }
    *static_cast<volatile int*>(pinned) = -1;
    return wordAt(data) == round;
  });
}

bool readGraphEarly() {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(pinned, data, sizeof(int), cudaMemcpyDeviceToHost, first);
  cudaStreamEndCapture(first, &graph);
  cudaGraphInstantiate(&executable, graph);
  return always([&](int) {
    volatile int& word = *pinned;
    word = 1;
    cudaGraphLaunch(executable, first);
    while (fixed && word != 0) {  // It ends with no further call.
    }
    return word == 0;
  });
}

bool overtakeUpload() {
  std::vector<int> values(kWords);
  load(move);
  return always([&](int round) {
    values.back() = round;
    cudaMemcpy2D(data, kBytes / 64, values.data(), kBytes / 64, kBytes / 64, 64,
                 cudaMemcpyHostToDevice);
    values.back() = -1;
    move<<<1, 1, 0, fixed ? nullptr : first>>>(other, data + kWords - 1);
    return wordAt(other) == round;
  });
}

__global__ void awaitFlag(volatile int* flag, int* seen) {
  const long long start = clock64();
  while (!*flag && clock64() - start < 1'000'000'000) {
  }
  *seen = *flag;
}

bool loadLate() {
  if (fixed) put<<<1, 1>>>(other, 0);
  cudaDeviceSynchronize();
  awaitFlag<<<1, 1, 0, first>>>(data, other);
  put<<<1, 1, 0, second>>>(data, 1);
  return wordAt(other) == 1;
}

// Streams.

bool missEvent() {
  load(move);
  put<<<1, 1, 0, first>>>(data, 7);
  orderIfFixed(first, second);
  move<<<1, 1, 0, second>>>(other, data);
  cudaStreamSynchronize(first);
  return wordAt(other) == 7;
}

bool overtakeFill() {
  load(move);
  cudaMemsetAsync(data, 1, sizeof(int), first);
  orderIfFixed(first, second);
  move<<<1, 1, 0, second>>>(other, data);
  return wordAt(other) == 0x01010101;
}

bool shareScratch() {
  for (const int stream : {0, 1}) {
    int* scratch = data + (fixed ? stream : 0);
    put<<<1, 1, 0, stream ? second : first>>>(scratch, 10 + stream);
    move<<<1, 1, 0, stream ? second : first>>>(other + stream, scratch);
  }
  return wordAt(other) == 10 && wordAt(other + 1) == 11;
}

bool waitForOtherStream() {
  put<<<1, 1, 0, first>>>(data, 1);
  put<<<1, 1, 0, second>>>(pinned, 2);
  cudaStreamSynchronize(fixed ? second : first);
  return *static_cast<volatile int*>(pinned) == 2;
}

bool missEdge() {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaGraphCreate(&graph, 0);
  int value = 7;
  void *putArguments[] = {&data, &value}, *moveArguments[] = {&other, &data};
  const cudaKernelNodeParams putting{reinterpret_cast<void*>(put), 1, 1, 0, putArguments};
  const cudaKernelNodeParams moving{reinterpret_cast<void*>(move), 1, 1, 0, moveArguments};
  cudaGraphNode_t nodes[2];
  cudaGraphAddKernelNode(&nodes[0], graph, nullptr, 0, &putting);
  cudaGraphAddKernelNode(&nodes[1], graph, nodes, fixed ? 1 : 0, &moving);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, first);
  return wordAt(other) == 7;
}

__global__ void produce(int* out) {
  cudaTriggerProgrammaticLaunchCompletion();
  out[blockIdx.x] = 1;
}

__global__ void consume(const volatile int* in, int* sum, bool waits) {
  if (waits) cudaGridDependencySynchronize();
  atomicAdd(sum, in[blockIdx.x]);
}

template <bool InGraph>
bool startEarly() {
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{8, 1, 0, first, &early, 1};
  if (InGraph) cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  produce<<<8, 1, 0, first>>>(data);
  cudaLaunchKernelEx(&config, consume, data, other, fixed);
  if (InGraph) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamEndCapture(first, &graph);
    cudaGraphInstantiate(&executable, graph);
    cudaGraphLaunch(executable, first);
  }
  return wordAt(other) == 8;
}

// Blocks and warps.

__global__ void broadcast(int sent, int* sum, bool syncs) {
  __shared__ int value;
  if (threadIdx.x == 0) value = sent;
  if (syncs) __syncthreads();
  atomicAdd(sum, value == sent);
}

bool missBarrier() {
  broadcast<<<1, 64>>>(3, data, fixed);
  return wordAt(data) == 64;
}

__global__ void takeTickets(int* counter, int* owners, bool byIndex) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  owners[byIndex ? thread : atomicAdd(counter, 1)] = thread;
}

template <int Blocks, int Threads>
bool countOnOrder() {
  takeTickets<<<Blocks, Threads>>>(other, data, fixed);
  std::vector<int> owners(Blocks * Threads);
  cudaMemcpy(owners.data(), data, owners.size() * sizeof(int), cudaMemcpyDeviceToHost);
  return std::is_sorted(owners.begin(), owners.end());
}

__global__ void increment(int* counter, bool atomically) {
  if (threadIdx.x % warpSize != 0) return;
  if (atomically) {
    atomicAdd(counter, 1);
  } else {
    *counter += 1;
  }
}

template <int Blocks, int Warps>
bool loseUpdate() {
  increment<<<Blocks, 32 * Warps>>>(data, fixed);
  return wordAt(data) == Blocks * Warps;
}

__global__ void sumInLastBlock(volatile int* parts, int* tickets, int* sum, bool fences) {
  parts[blockIdx.x] = 1;
  if (fences) __threadfence();
  if (atomicAdd(tickets, 1) != gridDim.x - 1) return;
  for (int block = 0; block < gridDim.x; ++block) *sum += parts[block];
}

bool missWritersFence() {
  sumInLastBlock<<<4, 1>>>(data, other, other + 64, fixed);
  return wordAt(other + 64) == 4;
}

// The reader has had the message's neighbour in its cache since before the message was written.
__global__ void passMessage(int* words, int index, volatile int* flags, bool fences) {
  if (blockIdx.x == 0) {
    flags[0] = 1 + words[index + 1];
    while (!flags[32]) {
    }
    if (fences) __threadfence();
    flags[64] = words[index];
  } else {
    while (!flags[0]) {
    }
    words[index] = 5;
    __threadfence();
    flags[32] = 1;
  }
}

bool missReadersFence() {
  passMessage<<<2, 1>>>(data, 0, other, fixed);
  return wordAt(other + 64) == 5;
}

__global__ void stageTwice(const int* in, int* sum, bool waitsForBoth) {
  __shared__ int tiles[2][64];
  for (int tile = 0; tile < 2; ++tile) {
    tiles[tile][threadIdx.x] = 0;
    __syncthreads();
    __pipeline_memcpy_async(&tiles[tile][threadIdx.x], in + threadIdx.x, sizeof(int));
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  if (waitsForBoth) __pipeline_wait_prior(0);
  __syncthreads();
  atomicAdd(sum, (tiles[0][63 - threadIdx.x] != 0) + (tiles[1][63 - threadIdx.x] != 0));
  __syncthreads();
  __pipeline_wait_prior(0);
}

bool missCopyWait() {
  cudaMemset(data, 1, 256);
  stageTwice<<<1, 64>>>(data, other, fixed);
  return wordAt(other) == 128;
}

// Prints the order in which the warps of two streams' kernels took tickets.
bool showOrder() {
  for (int* owners : {data, data + 4096})
    takeTickets<<<8, 256, 0, owners == data ? first : second>>>(other, owners, false);
  cudaDeviceSynchronize();
  std::vector<int> owners(8192);
  cudaMemcpy(owners.data(), data, owners.size() * sizeof(int), cudaMemcpyDeviceToHost);
  for (size_t ticket = 0; ticket < owners.size(); ticket += 32) std::printf("%d ", owners[ticket]);
  return true;
}

}  // namespace

int main(int, char** arguments) {
  const std::map<std::string, bool (*)()> tests = {{"read-early", readEarly},
                                                   {"reuse-early", reuseEarly},
                                                   {"read-graph-early", readGraphEarly},
                                                   {"overtake-upload", overtakeUpload},
                                                   {"load-late", loadLate},
                                                   {"miss-event", missEvent},
                                                   {"overtake-fill", overtakeFill},
                                                   {"share-scratch", shareScratch},
                                                   {"wait-for-other-stream", waitForOtherStream},
                                                   {"miss-edge", missEdge},
                                                   {"start-early", startEarly<false>},
                                                   {"start-early-in-graph", startEarly<true>},
                                                   {"miss-barrier", missBarrier},
                                                   {"count-on-block-order", countOnOrder<4, 32>},
                                                   {"count-on-warp-order", countOnOrder<1, 128>},
                                                   {"lose-update-of-block", loseUpdate<16, 1>},
                                                   {"lose-update-of-warp", loseUpdate<1, 16>},
                                                   {"miss-writers-fence", missWritersFence},
                                                   {"miss-readers-fence", missReadersFence},
                                                   {"miss-copy-wait", missCopyWait},
                                                   {"show-order", showOrder}};
  fixed = std::strcmp(arguments[2], "fixed") == 0;
  for (int** memory : {&data, &other}) {
    cudaMalloc(memory, kBytes);
    cudaMemset(*memory, 0, kBytes);
  }
  cudaMallocHost(&pinned, kBytes);
  std::memset(pinned, 0, kBytes);
  for (cudaStream_t* stream : {&first, &second})
    cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
  cudaDeviceSynchronize();

  const bool isRight = tests.at(arguments[1])();
  const cudaError_t error = cudaDeviceSynchronize();
  std::puts(error ? cudaGetErrorName(error) : isRight ? "right" : "wrong");
  return isRight ? 0 : 1;
}
