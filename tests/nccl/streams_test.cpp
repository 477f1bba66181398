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

TEST(Streams, ThatWaitForARankDoNotHoldUpItsOtherCalls) {
  for (const char* checks : {"", "all"}) {
    World{2, 2, {{"HOSTWARP_CHECK", checks}}}.run([](Rank& self) {
      static std::atomic<bool> isWaiting = false;
      int* data = uploaded<int>({1});
      if (self.rank == 1) {
        isWaiting.wait(false);
        alignas(4096) static char page[4096];
        void *pinned = nullptr, *managed = nullptr, *plain = uploaded<int>({0});
        cudaIpcMemHandle_t handle;
        OK(cudaMallocHost(&pinned, 64));
        OK(cudaMallocManaged(&managed, 64));
        OK(cudaHostRegister(page, sizeof page, 0));
        OK(cudaIpcGetMemHandle(&handle, plain));
        OK(cudaMemset(managed, 0, 64));
        OK(cudaDeviceSynchronize());
        OK(cudaFree(plain));
      }
      OK(ncclAllReduce(data, data, 1, ncclInt, ncclSum, self.comm, self.stream));
      isWaiting = true;
      isWaiting.notify_all();
      EXPECT_EQ(downloaded(data, 1)[0], 2);
    });
  }
}

TEST(Streams, ThatWaitForARankDoNotHoldUpTheExit) {
  World{2, 2}.run([](Rank& self) {
    if (self.rank == 0) OK(ncclRecv(uploaded<int>({0}), 1, ncclInt, 1, self.comm, self.stream));
    self.comm = nullptr;
  });
}

TEST(OneThread, IsToldToGroupItsRanks) {
  for (const bool isGrouped : {false, true}) {
    const World world{1, 1, {{"HOSTWARP_DEVICES", "2"}}};
    const World::Outcome outcome = world.outcomeOf([&](Rank&) {
      ncclComm_t comms[2];
      OK(ncclCommInitAll(comms, 2, nullptr));
      if (isGrouped) OK(ncclGroupStart());
      for (ncclComm_t comm : comms) OK(ncclBcast(nullptr, 0, ncclInt, 0, comm, nullptr));
      if (isGrouped) OK(ncclGroupEnd());
      for (ncclComm_t comm : comms) OK(ncclCommDestroy(comm));
    });
    EXPECT_EQ(outcome.failedProcesses, 0);
    EXPECT_EQ(contains(outcome.errors, "one thread calls for several ranks"), !isGrouped);
  }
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

// Rank 0 clears its flag before a broadcast, and rank 1 copies that flag after it.
void copyFlagAfterBroadcast(Rank& self, int root) {
  static std::atomic<int*> flag = nullptr;
  int* data = uploaded<int>({0, 0});
  if (self.rank == 0) {
    OK(cudaMemsetAsync(data + 1, 0, 4, self.stream));
    flag = data + 1;
    flag.notify_all();
  }
  flag.wait(nullptr);
  OK(ncclBcast(data, 1, ncclInt, root, self.comm, self.stream));
  if (self.rank == 1) OK(cudaMemcpyAsync(data + 1, flag, 4, cudaMemcpyDefault, self.stream));
  OK(cudaStreamSynchronize(self.stream));
}

TEST(Checker, OrdersARankAfterThoseWhoseDataItGets) {
  kChecked.run([](Rank& self) { copyFlagAfterBroadcast(self, 0); });
  expectFinding("race]", [](Rank& self) { copyFlagAfterBroadcast(self, 1); });
}

}  // namespace
