// Order in streams and graphs, and what the checker sees.
#include <atomic>
#include <utility>

#include "world.h"

namespace {

cudaStream_t newStream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

void holdUp(cudaStream_t stream) {
  OK(cudaLaunchHostFunc(stream, [](void*) { usleep(50'000); }, nullptr));
}

TEST(Streams, OfOneCommunicatorRunItsCallsInOrder) {
  World{2, 2}.run([](Rank& self) {
    int* data = uploaded<int>({self.rank + 1, self.rank + 10});
    const cudaStream_t other = newStream();
    if (self.rank == 0) holdUp(self.stream);
    OK(ncclAllReduce(data, data, 1, ncclInt, ncclSum, self.comm, self.stream));
    OK(ncclAllReduce(data + 1, data + 1, 1, ncclInt, ncclSum, self.comm, other));
    OK(cudaStreamSynchronize(other));
    EXPECT_EQ(downloaded(data, 2), (std::vector{3, 21}));
  });
}

TEST(Streams, OfAGroupAllWaitForEachOther) {
  World{2, 2}.run([](Rank& self) {
    uint8_t* data = uploaded<uint8_t>({1, 0});
    const cudaStream_t other = newStream();
    holdUp(other);
    OK(cudaMemsetAsync(data + 1, 4, 1, other));
    OK(ncclGroupStart());
    OK(ncclAllReduce(data, data, 1, ncclUint8, ncclSum, self.comm, self.stream));
    OK(ncclAllReduce(data + 1, data + 1, 1, ncclUint8, ncclSum, self.comm, other));
    OK(ncclGroupEnd());
    OK(cudaStreamSynchronize(other));
    EXPECT_EQ(downloaded(data, 2), (std::vector<uint8_t>{2, 8}));
  });
}

void replayGraphs(Rank& self) {
  int* data = uploaded<int>({1, 100});
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  OK(cudaStreamBeginCapture(self.stream, cudaStreamCaptureModeThreadLocal));
  for (int i = 0; i < 2; ++i)
    OK(ncclAllReduce(data, data, 1, ncclInt, ncclSum, self.comm, self.stream));
  OK(cudaStreamEndCapture(self.stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph));
  // Only the order of the launches says which operations belong together.
  const cudaStream_t other = newStream();
  for (int i = 0; i < 2; ++i) {
    holdUp(self.rank == i ? self.stream : other);
    OK(cudaGraphLaunch(executable, self.stream));
    OK(ncclAllReduce(data + 1, data + 1, 1, ncclInt, ncclSum, self.comm, other));
  }
  OK(cudaStreamSynchronize(other));
  EXPECT_EQ(downloaded(data, 2), (std::vector{16, 400}));
}

TEST(Graphs, ReplayInOrderWithOtherCalls) {
  for (const World& world : eachLayout(2)) world.run(replayGraphs);
}

TEST(Settings, ThatChangeTheOrderOfWorkChangeNoResult) {
  for (const auto& [name, value] : {std::pair("HOSTWARP_SHUFFLE", "1"),
                                    {"HOSTWARP_SHUFFLE", "2"},
                                    {"HOSTWARP_CHECK", "all"},
                                    {"CUDA_LAUNCH_BLOCKING", "1"}})
    for (const int ranksPerProcess : {1, 4})
      World{4, ranksPerProcess, {{name, value}}}.run([](Rank& self) { self.expectToWork(); });
}

const World kChecked{2, 2, {{"HOSTWARP_CHECK", "all"}}};

void expectFinding(const std::string& text, const std::function<void(Rank&)>& body) {
  const World::Outcome outcome = kChecked.outcomeOf(body);
  EXPECT_EQ(outcome.failedProcesses, 1);
  EXPECT_PRED2(contains, outcome.errors, text);
}

TEST(Checker, FindsAResultThatIsTooSmall) {
  expectFinding("ncclAllGather uses an array of 32 bytes that leaves its allocation",
                [](Rank& self) {
                  int *from = uploaded<int>({1, 2, 3, 4}), *to = uploaded<int>({0, 0, 0, 0});
                  ncclAllGather(from, to, 4, ncclInt, self.comm, self.stream);
                });
}

TEST(Checker, FindsASumOfMemoryThatWasNeverWritten) {
  expectFinding("ncclAllReduce reads memory that was never written", [](Rank& self) {
    void* data = nullptr;
    cudaMalloc(&data, 4);
    ncclAllReduce(data, data, 1, ncclInt, ncclSum, self.comm, self.stream);
  });
}

// Rank 0 clears its flag and sends. After receiving, rank 1 copies that flag.
void copyFlagAfterBroadcast(Rank& self) {
  static std::atomic<int*> flag = nullptr;
  int* data = uploaded<int>({0, 0});
  if (self.rank == 0) {
    OK(cudaMemsetAsync(data + 1, 0, 4, self.stream));
    flag = data + 1;
    flag.notify_all();
  }
  flag.wait(nullptr);
  OK(ncclBcast(data, 1, ncclInt, 0, self.comm, self.stream));
  if (self.rank == 1) OK(cudaMemcpyAsync(data + 1, flag, 4, cudaMemcpyDefault, self.stream));
  OK(cudaStreamSynchronize(self.stream));
}

TEST(Checker, OrdersARankAfterThoseWhoseDataItGets) { kChecked.run(copyFlagAfterBroadcast); }

}  // namespace
