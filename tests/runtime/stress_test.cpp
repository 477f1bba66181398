// Many threads do everything at once. It is built with the sanitizers, which do most of the
// judging.
#include <atomic>
#include <random>
#include <thread>

#include "support.h"

namespace {

constexpr int kThreads = 8;
constexpr int kSteps = 1500;
constexpr size_t kCells = 64 * 1024;  // Large enough for copies to be split among workers.

struct Shared {
  cudaStream_t stream = newStream(cudaStreamDefault);
  cudaEvent_t event = nullptr;
  void* counter = deviceZeros(sizeof(int));
  std::atomic<int> launches = 0, queuedCalls = 0, calls = 0;
};

class Client {
 public:
  Client(Shared& shared, unsigned seed) : shared_(shared), random_(seed) {
    EXPECT_OK(cudaEventCreate(&event_));
  }

  void step() {
    switch (random_() % 12) {
      case 0:
        return changeStream();
      case 1:
        return moveCellsThroughPool();
      case 2:
        return useHostMemory();
      case 3:
        return random_() % 8 == 0 ? useOwnContext() : waitInSomeWay();
      case 4:
        return check();
      case 5:
        EXPECT_OK(launch("increment", shared_.counter, 1, 1, shared_.stream));
        EXPECT_OK(cudaEventRecord(shared_.event, shared_.stream));
        ++shared_.launches;
        return;
      case 6:
        EXPECT_OK(cudaStreamWaitEvent(stream_, shared_.event));
        return;
      case 7:
        EXPECT_OK(cudaLaunchHostFunc(
            stream_, [](void* shared) { ++static_cast<Shared*>(shared)->calls; }, &shared_));
        ++shared_.queuedCalls;
        return;
      case 8:
        return handshake();
      default:
        EXPECT_OK(launch("increment", cells_, 1 + random_() % 16, 32, stream_));
        ++increments_;
    }
  }

  void check() {
    int first = -1;
    EXPECT_OK(cudaMemcpyAsync(&first, cells_, sizeof first, cudaMemcpyDeviceToHost, stream_));
    EXPECT_EQ(first, increments_);
  }

 private:
  bool isBuiltIn() const { return !stream_ || stream_ == cudaStreamPerThread; }

  void changeStream() {
    const unsigned choice = random_() % 4;
    cudaStream_t next = choice < 2    ? newStream(choice)
                        : choice == 2 ? nullptr
                                      : cudaStreamPerThread;
    EXPECT_OK(cudaEventRecord(event_, stream_));
    EXPECT_OK(cudaStreamWaitEvent(next, event_));
    if (!isBuiltIn()) EXPECT_OK(cudaStreamDestroy(stream_));
    stream_ = next;
  }

  void moveCellsThroughPool() {
    const size_t bytes = (1 + random_() % kCells) * sizeof(int);
    void* scratch = nullptr;
    EXPECT_OK(cudaMallocAsync(&scratch, bytes, stream_));
    EXPECT_OK(cudaMemcpyAsync(scratch, cells_, bytes, cudaMemcpyDefault, stream_));
    EXPECT_OK(cudaMemsetAsync(cells_, 0xff, bytes, stream_));
    EXPECT_OK(cudaMemcpyAsync(cells_, scratch, bytes, cudaMemcpyDefault, stream_));
    EXPECT_OK(cudaFreeAsync(scratch, stream_));
  }

  void useHostMemory() {
    std::vector<int> registered(32);
    EXPECT_OK(cudaHostRegister(registered.data(), registered.size() * sizeof(int), 0));
    EXPECT_OK(launch("increment", registered.data(), 1, 32, stream_));
    EXPECT_OK(cudaHostUnregister(registered.data()));
    EXPECT_EQ(registered[31], 1);
  }

  // A kernel parks until a later one, in another stream, lets it go.
  void handshake() {
    void* flag = deviceZeros(sizeof(int));
    cudaStream_t waiter = newStream(), releaser = newStream();
    EXPECT_OK(launch("await", flag, 3, 32, waiter));
    EXPECT_OK(launch("increment", flag, 1, 1, releaser));
    EXPECT_OK(cudaStreamDestroy(waiter));
    EXPECT_OK(cudaStreamDestroy(releaser));
    EXPECT_OK(cudaFree(flag));
  }

  void useOwnContext() {
    CUcontext context = nullptr;
    CUmodule module = nullptr;
    EXPECT_OK(cuCtxCreate(&context, nullptr, 0, 0));
    EXPECT_OK(cuModuleLoadData(&module, kKernels));
    EXPECT_OK(launch("increment", deviceZeros(32 * sizeof(int)), 1, 32, newStream()));
    EXPECT_OK(cuCtxDestroy(context));
  }

  void waitInSomeWay() {
    if (random_() % 2) {
      EXPECT_OK(cudaEventSynchronize(shared_.event));
    } else {
      while (cudaStreamQuery(stream_) == cudaErrorNotReady) std::this_thread::yield();
    }
  }

  Shared& shared_;
  std::mt19937 random_;
  cudaStream_t stream_ = nullptr;
  cudaEvent_t event_ = nullptr;
  void* cells_ = deviceZeros(kCells * sizeof(int));
  int increments_ = 0;
};

TEST(Stress, ManyThreadsShareTheRuntime) {
  Shared shared;
  EXPECT_OK(cudaEventCreate(&shared.event));
  {
    std::vector<std::jthread> threads(kThreads);
    for (unsigned seed = 0; seed < kThreads; ++seed) {
      threads[seed] = std::jthread([&, seed] {
        Client client(shared, seed);
        for (int i = 0; i < kSteps; ++i) client.step();
        client.check();
      });
    }
  }
  EXPECT_EQ(firstInt(shared.counter), shared.launches);
  EXPECT_OK(cudaDeviceReset());
  EXPECT_EQ(shared.calls, shared.queuedCalls);
}

}  // namespace
