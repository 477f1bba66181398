// Streams of grids on our scheduler, against oneTBB's own ways of running them.
//
//   cmake --build build --target against_tbb && build/dev/against_tbb
//
// Prints the microseconds for each grid, as the median of several rounds that the ways take in
// turn.
#include <tbb/flow_graph.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <utility>
#include <vector>

#include "scheduler/queue.h"

namespace {

using namespace hostwarp::scheduler;

constexpr size_t kFloatsInBlock = 256;
constexpr int kRounds = 15;
constexpr uint64_t kBlocksInRound = 400'000, kMostGridsInRound = 4000;

// If it is uneven, the later half of the blocks do nothing, as behind an early exit.
class Doubling final : public Grid {
 public:
  Doubling(uint64_t blocks, bool isUneven)
      : blocks_(blocks), values_((isUneven ? blocks / 2 : blocks) * kFloatsInBlock) {}

  uint64_t size() const override { return blocks_; }
  bool mayPark() const override { return false; }

  [[gnu::noinline]] Progress run(uint64_t first, uint64_t last) override {
    const size_t end = std::min(last * kFloatsInBlock, values_.size());
    for (size_t i = first * kFloatsInBlock; i < end; ++i) values_[i] *= 2;
    return {last, nullptr};
  }

 private:
  uint64_t blocks_;
  std::vector<float> values_;
};

class Launch final : public Task {
 public:
  explicit Launch(Grid& grid) : grid_(&grid) {}

  Step next() noexcept override { return grid_ ? Step(std::exchange(grid_, nullptr)) : Done(); }

 private:
  Grid* grid_;
};

template <class Partitioner>
void runInParallel(Grid& grid, Partitioner& partitioner) {
  using Range = tbb::blocked_range<uint64_t>;
  tbb::parallel_for(
      Range(0, grid.size()), [&](const Range& part) { grid.run(part.begin(), part.end()); },
      partitioner);
}

struct Way {
  std::function<void()> launch, wait;
  std::vector<double> times;

  void time(uint64_t grids, bool waitsForEach) {
    const auto start = std::chrono::steady_clock::now();
    for (uint64_t i = 0; i < grids; ++i) {
      launch();
      if (waitsForEach) wait();
    }
    wait();
    const std::chrono::duration<double, std::micro> taken =
        std::chrono::steady_clock::now() - start;
    times.push_back(taken.count() / double(grids));
  }

  double median() {
    std::ranges::sort(times);
    return times[times.size() / 2];
  }
};

// A serial node of a flow graph is oneTBB's ordered, asynchronous queue.
template <class Partitioner>
struct FlowStream {
  Way wayFor(Grid& grid) {
    return {[&] { node.try_put(&grid); }, [this] { graph.wait_for_all(); }, {}};
  }

  Partitioner partitioner;
  tbb::flow::graph graph;
  tbb::flow::function_node<Grid*> node{graph, tbb::flow::serial, [this](Grid* grid) {
                                         runInParallel(*grid, partitioner);
                                         return tbb::flow::continue_msg();
                                       }};
};

void compare(const Queue& queue, uint64_t blocks, bool isUneven, bool waitsForEach) {
  Doubling grid(blocks, isUneven);
  FlowStream<tbb::auto_partitioner> automatic;
  FlowStream<tbb::static_partitioner> fixed;
  FlowStream<tbb::affinity_partitioner> affine;
  Way ways[] = {
      {[&] { queue.submit(std::make_unique<Launch>(grid)); }, [&] { queue.end().wait(); }, {}},
      automatic.wayFor(grid),
      fixed.wayFor(grid),
      affine.wayFor(grid)};
  for (int round = 0; round < kRounds; ++round)
    for (Way& way : ways)
      way.time(std::min(kBlocksInRound / blocks, kMostGridsInRound), waitsForEach);

  std::printf("%-8s %8lu %-6s", waitsForEach ? "waited" : "queued", blocks,
              isUneven ? "uneven" : "even");
  for (Way& way : ways) std::printf(" %9.2f", way.median());
  std::printf("\n");
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  const Queue queue(Scheduler::create({.workers = unsigned(tbb::info::default_concurrency())}));
  std::printf("launches   blocks work        ours      auto    static  affinity\n");
  for (const bool waitsForEach : {true, false}) {
    for (const uint64_t blocks : {1, 16, 256, 16384}) compare(queue, blocks, false, waitsForEach);
    compare(queue, 16384, true, waitsForEach);
  }
}
