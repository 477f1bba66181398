// What recordings from a GPU cannot show: graphs of any shape and size, and misuse.
#include <atomic>
#include <random>
#include <thread>

#include "support.h"

namespace {

cudaGraph_t newGraph() {
  cudaGraph_t graph = nullptr;
  EXPECT_OK(cudaGraphCreate(&graph, 0));
  return graph;
}

cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  EXPECT_OK(cudaGraphInstantiate(&executable, graph, 0));
  return executable;
}

int* newCounter() {
  void* counter = nullptr;
  EXPECT_OK(cudaMallocHost(&counter, sizeof(int)));
  return &(*static_cast<int*>(counter) = 0);
}

cudaGraph_t captureIncrements(int* counter, int count) {
  EXPECT_OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal));
  for (int i = 0; i < count; ++i)
    EXPECT_OK(launch("increment", counter, 1, 1, cudaStreamPerThread));
  cudaGraph_t graph = nullptr;
  EXPECT_OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  return graph;
}

struct Visit {
  static void run(void* data) {
    Visit& visit = *static_cast<Visit*>(data);
    for (const Visit* earlier : visit.after) EXPECT_EQ(earlier->runs, visit.runs + 1);
    ++visit.runs;
  }

  cudaGraphNode_t node = nullptr;
  std::vector<const Visit*> after;
  std::atomic<int> runs = 0;
};

TEST(Graphs, EachNodeOfARandomGraphRunsOnceAfterItsDependencies) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    std::vector<Visit> visits(1 + random() % 24);
    cudaGraph_t graph = newGraph();
    for (Visit& visit : visits) {
      const cudaHostNodeParams call{Visit::run, &visit};
      EXPECT_OK(cudaGraphAddHostNode(&visit.node, graph, nullptr, 0, &call));
    }
    for (size_t from = 0; from < visits.size(); ++from) {
      for (size_t to = 0; to < from; ++to) {
        if (random() % (2 + seed) != 0) continue;
        visits[to].after.push_back(&visits[from]);
        EXPECT_OK(
            cudaGraphAddDependencies(graph, &visits[from].node, &visits[to].node, nullptr, 1));
      }
    }
    cudaGraphExec_t executable = instantiate(graph);
    for (int i = 0; i < 3; ++i) EXPECT_OK(cudaGraphLaunch(executable, nullptr));
    EXPECT_OK(cudaStreamSynchronize(nullptr));
    for (const Visit& visit : visits) EXPECT_EQ(visit.runs, 3) << "seed " << seed;
  }
}

TEST(Graphs, ALongChainNeedsNoDeepStack) {
  constexpr int kNodes = 50'000;
  int* counter = newCounter();
  cudaGraph_t graph = captureIncrements(counter, kNodes);
  EXPECT_OK(cudaGraphLaunch(instantiate(graph), nullptr));
  EXPECT_OK(cudaGraphDestroy(graph));
  EXPECT_OK(cudaStreamSynchronize(nullptr));
  EXPECT_EQ(*counter, kNodes);
}

TEST(Graphs, LaunchesAndUpdatesFromManyThreadsNeverOverlap) {
  int* counter = newCounter();
  cudaGraphExec_t executable = instantiate(captureIncrements(counter, 5));
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        cudaGraph_t same = captureIncrements(counter, 5);
        cudaGraphExecUpdateResultInfo info;
        for (int i = 0; i < 100; ++i) {
          EXPECT_OK(cudaGraphLaunch(executable, cudaStreamPerThread));
          EXPECT_OK(cudaGraphExecUpdate(executable, same, &info));
        }
      });
    }
  }
  EXPECT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(*counter, 4 * 100 * 5);
}

TEST(Graphs, CapturedTemporariesShareOneAllocation) {
  EXPECT_OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  std::vector<void*> addresses(1000);
  for (void*& address : addresses) {
    EXPECT_OK(cudaMallocAsync(&address, 64 << 20, cudaStreamPerThread));
    EXPECT_OK(cudaFreeAsync(address, cudaStreamPerThread));
  }
  cudaGraph_t graph = nullptr;
  EXPECT_OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  EXPECT_EQ(addresses.front(), addresses.back());

  size_t before = 0, after = 0, total = 0;
  EXPECT_OK(cudaMemGetInfo(&before, &total));
  EXPECT_OK(cudaGraphDestroy(graph));
  EXPECT_OK(cudaMemGetInfo(&after, &total));
  EXPECT_EQ(after - before, 64U << 20);
}

TEST(Graphs, StaleHandlesAreRefused) {
  cudaGraph_t graph = newGraph(), child = nullptr;
  cudaGraphNode_t node = nullptr;
  EXPECT_OK(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, graph));
  EXPECT_OK(cudaGraphChildGraphNodeGetGraph(node, &child));
  EXPECT_EQ(cudaGraphDestroy(child), cudaErrorInvalidValue);
  cudaGraphExec_t executable = instantiate(graph);
  EXPECT_OK(cudaGraphDestroy(graph));
  EXPECT_OK(cudaGraphExecDestroy(executable));

  size_t count = 0;
  EXPECT_EQ(cudaGraphDestroy(graph), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGraphDestroyNode(node), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGraphGetNodes(child, nullptr, &count), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGraphLaunch(executable, nullptr), cudaErrorInvalidValue);
  cudaGetLastError();
}

TEST(Graphs, AnExecutableDoesNotOutliveItsContext) {
  EXPECT_IN_NEW_PROCESS({}, "", {
    cudaGraphExec_t executable = instantiate(captureIncrements(newCounter(), 1));
    EXPECT_OK(cudaDeviceReset());
    EXPECT_EQ(cudaGraphLaunch(executable, nullptr), cudaErrorContextIsDestroyed);
    EXPECT_OK(cudaGraphExecDestroy(executable));
  });
}

}  // namespace
