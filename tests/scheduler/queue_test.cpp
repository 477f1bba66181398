#include "scheduler/queue.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <ctime>
#include <functional>
#include <future>
#include <numeric>
#include <random>
#include <thread>
#include <utility>
#include <vector>

namespace hostwarp::scheduler {
namespace {

using namespace std::chrono_literals;

constexpr uint64_t kResidentBlocks = 64;

// Each block calls `step` until that returns true. In a grid that cannot park, it must do so at
// once.
class GridTask final : public Task, Grid {
 public:
  using BlockStep = std::function<bool(uint64_t block)>;

  GridTask(uint64_t size, bool mayPark, BlockStep step)
      : size_(size), mayPark_(mayPark), step_(std::move(step)) {}

  Step next() noexcept override {
    if (std::exchange(started_, true)) return Done{};
    return static_cast<Grid*>(this);
  }

 private:
  struct Parked final : ParkedBlock {
    Parked(GridTask& grid, uint64_t block) : grid(grid), block(block) {}
    bool resume() override { return grid.step_(block); }

    GridTask& grid;
    uint64_t block;
  };

  uint64_t size() const override { return size_; }
  bool mayPark() const override { return mayPark_; }
  uint64_t residentBlocks() const override { return kResidentBlocks; }
  Progress run(uint64_t first, uint64_t last) override {
    for (uint64_t block = first; block < last; ++block)
      if (!step_(block)) return {block + 1, std::make_unique<Parked>(*this, block)};
    return {last, nullptr};
  }

  uint64_t size_;
  bool mayPark_;
  BlockStep step_;
  bool started_ = false;
};

class CallTask final : public Task {
 public:
  CallTask(bool onHostThread, std::function<void()> call)
      : needsThread_(onHostThread), call_(std::move(call)) {}

  Step next() noexcept override {
    if (std::exchange(needsThread_, false)) return OnHostThread{};
    call_();
    return Done{};
  }

 private:
  bool needsThread_;
  std::function<void()> call_;
};

std::unique_ptr<Task> grid(uint64_t size, std::function<void(uint64_t)> body) {
  return std::make_unique<GridTask>(size, false, [body = std::move(body)](uint64_t block) {
    body(block);
    return true;
  });
}

std::unique_ptr<Task> parkingGrid(uint64_t size, GridTask::BlockStep step) {
  return std::make_unique<GridTask>(size, true, std::move(step));
}

std::unique_ptr<Task> call(std::function<void()> body) {
  return std::make_unique<CallTask>(false, std::move(body));
}

// Holds a queue up in a host call, until it is opened.
class Gate {
 public:
  Point hold(const Queue& queue) {
    return queue.submit(std::make_unique<CallTask>(true, [opened = opened_] { opened.wait(); }));
  }
  void open() { promise_.set_value(); }

 private:
  std::promise<void> promise_;
  std::shared_future<void> opened_ = promise_.get_future();
};

// Makes no call that would help the scheduler along.
void sleepUntil(const Point& point) {
  while (!point.reached()) std::this_thread::sleep_for(100us);
}

class Queues : public testing::TestWithParam<unsigned> {
 protected:
  // Each scheduler makes room for its workers in oneTBB, which keeps to the lowest limit.
  static void SetUpTestSuite() {
    Queue(Scheduler::create({4})).submit(grid(1, [](uint64_t) {})).wait();
  }

  Scheduler& scheduler = Scheduler::create({GetParam()});
  const Queue queue{scheduler};
};
INSTANTIATE_TEST_SUITE_P(Workers, Queues, testing::Values(4, 2, 1));

TEST_P(Queues, RunEveryBlockOnceAndGridsInOrder) {
  std::mt19937 random(GetParam());
  std::vector<std::atomic<int>> runs(5000);
  std::vector<int> expected(runs.size());
  std::atomic<int> outOfOrder = 0;
  for (int round = 0; round < 300; ++round) {
    const uint64_t size = random() % (round % 3 ? 5 : runs.size());
    const auto body = [&, expected](uint64_t block) {
      outOfOrder += runs[block]++ != expected[block];
      return true;
    };
    const Point end = queue.submit(std::make_unique<GridTask>(size, random() % 2, body));
    for (uint64_t block = 0; block < size; ++block) ++expected[block];
    if (random() % 4 == 0) end.wait();
  }
  queue.end().wait();
  EXPECT_EQ(outOfOrder, 0);
  EXPECT_TRUE(std::equal(runs.begin(), runs.end(), expected.begin()));
}

TEST_P(Queues, GiveAGridNoMoreThreadsThanItsShare) {
  static std::atomic<unsigned> share;
  const Queue limited(
      Scheduler::create({.workers = GetParam(), .threadsForGrid = [] { return share.load(); }}));
  for (int round = 0; round < 12; ++round) {
    share = 1 + round % 3;
    std::atomic<unsigned> running = 0, blocks = 0, tooMany = 0;
    for (const bool mayPark : {false, true}) {
      limited.submit(std::make_unique<GridTask>(40, mayPark, [&](uint64_t) {
        tooMany += ++running > share;
        std::this_thread::sleep_for(50us);
        --running;
        return ++blocks > 0;
      }));
    }
    round % 2 ? limited.end().wait() : sleepUntil(limited.end());
    EXPECT_EQ(blocks, 80);
    EXPECT_EQ(tooMany, 0);
  }
}

TEST_P(Queues, StartWorkUnaidedAndOutliveTheirOwners) {
  std::atomic<int> blocks = 0;
  sleepUntil(Queue(scheduler).submit(grid(100, [&](uint64_t) { ++blocks; })));
  EXPECT_EQ(blocks, 100);
}

TEST_P(Queues, UseEveryWorkerWhenNobodyWaits) {
  std::atomic<unsigned> arrived = 0;
  sleepUntil(queue.submit(grid(GetParam(), [&](uint64_t) {
    for (++arrived; arrived < GetParam();) std::this_thread::yield();
  })));
  EXPECT_EQ(arrived, GetParam());
}

TEST_P(Queues, NeverRunMoreBlocksAtOnceThanThereAreWorkers) {
  std::atomic<unsigned> running = 0, excesses = 0, blocks = 0;
  const auto body = [&](uint64_t) {
    excesses += ++running > GetParam();
    std::this_thread::sleep_for(20us);
    --running;
    ++blocks;
  };
  {
    std::vector<std::jthread> waiters(8);
    for (std::jthread& waiter : waiters) {
      waiter = std::jthread([&] {
        const Queue own(scheduler);
        for (int round = 0; round < 20; ++round) own.submit(grid(6, body)).wait();
      });
    }
  }
  EXPECT_EQ(blocks, 8 * 20 * 6);
  EXPECT_EQ(excesses, 0);
}

TEST_P(Queues, StartLateTasksWithNoFurtherCall) {
  std::vector<int> order;
  for (int task = 0; task < 100; ++task)
    queue.submit(call([&, task] { order.push_back(task); }),
                 task % 3 ? Start::AtOnce : Start::Late);
  sleepUntil(queue.end());
  EXPECT_EQ(order.size(), 100U);
  EXPECT_TRUE(std::ranges::is_sorted(order));
}

// The delay may run out first on a busy machine, so one round that shows it is enough.
TEST_P(Queues, RunALateTaskOnTheThreadThatWaitsForItThroughAnotherQueue) {
  const Queue other(scheduler), unrelated(scheduler);
  bool wasHurried = false;
  for (int round = 0; round < 1000 && !wasHurried; ++round) {
    std::thread::id runner;
    const Point ignored = unrelated.submit(call([] {}), Start::Late);
    other.submitWait(queue.submit(call([&] { runner = std::this_thread::get_id(); }), Start::Late));
    other.end().wait();
    wasHurried = runner == std::this_thread::get_id() && !ignored.reached();
    ignored.wait();
  }
  EXPECT_TRUE(wasHurried);
}

TEST_P(Queues, KeepTheResidentBlocksOfABarrierAlive) {
  std::vector<char> hasArrived(kResidentBlocks);
  std::atomic<uint64_t> arrived = 0;
  queue
      .submit(parkingGrid(kResidentBlocks,
                          [&](uint64_t block) {
                            if (!std::exchange(hasArrived[block], true)) ++arrived;
                            return arrived == kResidentBlocks;
                          }))
      .wait();
  EXPECT_EQ(arrived, kResidentBlocks);
}

TEST_P(Queues, BoundTheBlocksThatAreParked) {
  std::vector<char> hasStarted(10'000);
  std::atomic<uint64_t> started = 0;
  std::atomic<bool> released = false;
  const Point end = queue.submit(parkingGrid(hasStarted.size(), [&](uint64_t block) {
    if (!std::exchange(hasStarted[block], true)) ++started;
    return released.load();
  }));
  while (started < kResidentBlocks) std::this_thread::yield();
  std::this_thread::sleep_for(20ms);
  EXPECT_EQ(started, kResidentBlocks);
  released = true;
  end.wait();
  EXPECT_EQ(started, hasStarted.size());
}

TEST_P(Queues, LetEachBlockWaitForTheOneBefore) {
  std::atomic<uint64_t> turn = 0;
  queue
      .submit(parkingGrid(
          2000, [&](uint64_t block) { return turn.compare_exchange_strong(block, block + 1); }))
      .wait();
  EXPECT_EQ(turn, 2000);
}

TEST_P(Queues, LetGridsInTwoQueuesTakeTurnsWhateverTheirRanks) {
  std::atomic<int> turn = 0;
  const auto player = [&](int parity) {
    return parkingGrid(1, [&turn, parity](uint64_t) {
      if (turn % 2 == parity && turn < 200) ++turn;
      return turn == 200;
    });
  };
  const Point urgent = Queue(scheduler, -5).submit(player(1));
  const Point other = queue.submit(player(0));
  urgent.wait();
  other.wait();
  EXPECT_EQ(turn, 200);
}

TEST_P(Queues, RunWhileHostCallsBlockOthers) {
  Gate gate;
  std::vector<Point> held(10);
  for (Point& point : held) point = gate.hold(Queue(scheduler));
  std::atomic<int> blocks = 0;
  queue.submit(grid(10, [&](uint64_t) { ++blocks; })).wait();
  EXPECT_EQ(blocks, 10);
  EXPECT_TRUE(std::ranges::none_of(held, &Point::reached));
  gate.open();
  for (const Point& point : held) point.wait();
}

TEST_P(Queues, ReleaseALongChainOfWaitsInOrder) {
  Gate gate;
  Point previous = gate.hold(queue);
  std::vector<int> order, expected(20'000);
  std::iota(expected.begin(), expected.end(), 0);
  for (const int link : expected) {
    const Queue next(scheduler);
    next.submitWait(previous);
    previous = next.submit(call([&order, link] { order.push_back(link); }));
  }
  EXPECT_TRUE(order.empty());
  gate.open();
  previous.wait();
  EXPECT_EQ(order, expected);
}

TEST_P(Queues, NeverGiveAWaitingThreadLaterWork) {
  const std::thread::id waiter = std::this_thread::get_id();
  std::atomic<int> misplaced = 0;
  for (int round = 0; round < 100; ++round) {
    const Point first = queue.submit(grid(4, [](uint64_t) {}));
    queue.submit(grid(4, [&](uint64_t) { misplaced += std::this_thread::get_id() == waiter; }));
    first.wait();
    sleepUntil(queue.end());
  }
  EXPECT_EQ(misplaced, 0);
}

TEST_P(Queues, BoundTheirBacklog) {
  std::atomic<int> ended = 0;
  int longest = 0;
  for (int submitted = 1; submitted <= 2000; ++submitted) {
    queue.limitBacklog(16);
    queue.submit(grid(1, [&](uint64_t) { ++ended; }));
    longest = std::max(longest, submitted - ended);
  }
  queue.end().wait();
  EXPECT_LE(longest, 17);
}

TEST_P(Queues, UseNoProcessorTimeWhenIdle) {
  queue.submit(grid(1000, [](uint64_t) {})).wait();
  std::this_thread::sleep_for(100ms);
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(100ms);
  EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 100);
}

}  // namespace
}  // namespace hostwarp::scheduler
