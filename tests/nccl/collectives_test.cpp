// Results, on each route between ranks.
#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <utility>

#include "world.h"

namespace {

using Words = std::vector<uint32_t>;

// Any rank can work out what any other sends.
uint32_t wordOf(int rank, size_t index) { return (index + 1) * 2654435761U + rank * 40503U; }

template <class Element>
Words wordsOf(size_t count, Element element) {
  Words words(count);
  for (size_t i = 0; i < count; ++i) words[i] = element(i);
  return words;
}

void checkEachCollective(Rank& self, size_t count, int root, bool isInPlace) {
  const int rank = self.rank, ranks = self.ranks;
  const size_t all = count * ranks, own = count * rank;
  const auto sum = [&](size_t i) {
    uint32_t total = 0;
    for (int other = 0; other < ranks; ++other) total += wordOf(other, i);
    return total;
  };
  const auto gathered = [&](size_t i) { return wordOf(i / count, i / count * count + i % count); };
  const Words input = wordsOf(all + 1, [&](size_t i) { return wordOf(rank, i); });
  uint32_t *from = uploaded(input), *to = isInPlace ? from : uploaded(input);

  // The rest of the array must stay as it was.
  const auto expect = [&](const char* name, size_t offset, size_t length, auto element) {
    Words expected = input;
    std::ranges::copy(wordsOf(length, element), expected.begin() + offset);
    EXPECT_TRUE(downloaded(to, all + 1) == expected) << name << " of " << count << " on " << rank;
    cudaMemcpy(to, input.data(), input.size() * 4, cudaMemcpyHostToDevice);
  };
  const bool isRoot = rank == root;
  OK(ncclAllReduce(from, to, count, ncclUint32, ncclSum, self.comm, self.stream));
  expect("all-reduce", 0, count, sum);
  OK(ncclReduce(from, isRoot ? to : nullptr, count, ncclUint32, ncclSum, root, self.comm,
                self.stream));
  expect("reduce", 0, isRoot ? count : 0, sum);
  OK(ncclReduceScatter(from, to + own, count, ncclUint32, ncclSum, self.comm, self.stream));
  expect("reduce-scatter", own, count, [&](size_t i) { return sum(own + i); });
  OK(ncclBroadcast(isRoot ? from : nullptr, to, count, ncclUint32, root, self.comm, self.stream));
  expect("broadcast", 0, count, [&](size_t i) { return wordOf(root, i); });
  OK(ncclAllGather(from + own, to, count, ncclUint32, self.comm, self.stream));
  expect("all-gather", 0, all, gathered);
  OK(ncclGather(from + own, to, count, ncclUint32, root, self.comm, self.stream));
  expect("gather", 0, isRoot ? all : 0, gathered);
  OK(ncclScatter(from, to + own, count, ncclUint32, root, self.comm, self.stream));
  expect("scatter", own, count, [&](size_t i) { return wordOf(root, own + i); });
  if (isInPlace) return;
  OK(ncclAlltoAll(from, to, count, ncclUint32, self.comm, self.stream));
  expect("all-to-all", 0, all, [&](size_t i) { return wordOf(i / count, own + i % count); });
}

TEST(Collectives, GiveTheirResultsForRandomCountsAndRoots) {
  for (const int ranks : {2, 3, 8}) {
    for (const World& world : eachLayout(ranks)) {
      world.run([](Rank& self) {
        std::mt19937 random(self.ranks);
        for (const size_t most : {1, 20, 3000})
          for (const bool isInPlace : {false, true})
            checkEachCollective(self, random() % most + isInPlace, random() % self.ranks,
                                isInPlace);
      });
    }
  }
}

TEST(Collectives, GiveTheirResultsForSeveralWindowsOfChunks) {
  for (World world : eachLayout(2)) {
    world.environment["HOSTWARP_THREADS"] = "3";
    world.run([](Rank& self) { checkEachCollective(self, 1'200'007, 1, /*isInPlace=*/true); });
  }
}

// Each of three ranks gives one of the operands.
template <class T>
void expectReduction(Rank& self, ncclDataType_t type, ncclRedOp_t op, std::array<T, 3> operands,
                     T result) {
  constexpr size_t kCount = 301;
  T* data = uploaded(std::vector<T>(kCount, operands[self.rank]));
  OK(ncclAllReduce(data, data, kCount, type, op, self.comm, self.stream));
  EXPECT_EQ(downloaded(data, kCount), std::vector<T>(kCount, result)) << type << " by " << op;
}

template <class T>
void expectArithmetic(Rank& self, ncclDataType_t type, std::array<T, 3> operands,
                      std::array<T, 4> results) {
  for (const ncclRedOp_t op : {ncclSum, ncclProd, ncclMax, ncclMin})
    expectReduction(self, type, op, operands, results[op]);
}

TEST(Reductions, FollowTheirTypes) {
  World{3, 3}.run([](Rank& self) {
    expectArithmetic<int8_t>(self, ncclInt8, {100, -3, 50}, {-109, 104, 100, -3});
    expectArithmetic<uint8_t>(self, ncclUint8, {100, 253, 50}, {147, 104, 253, 50});
    expectArithmetic<int32_t>(self, ncclInt32, {7, -3, 2}, {6, -42, 7, -3});
    expectArithmetic<uint32_t>(self, ncclUint32, {7, ~2U, 2}, {6, ~41U, ~2U, 2});
    expectArithmetic<int64_t>(self, ncclInt64, {1L << 40, -1, 2},
                              {(1L << 40) + 1, -(1L << 41), 1L << 40, -1});
    expectArithmetic<uint64_t>(self, ncclUint64, {1UL << 63, 1, 2},
                               {(1UL << 63) + 3, 0, 1UL << 63, 1});
    expectArithmetic<float>(self, ncclFloat, {1.5, -2, 4}, {3.5, -12, 4, -2});
    expectArithmetic<double>(self, ncclDouble, {1.5, -2, 4}, {3.5, -12, 4, -2});
    // The same numbers, as bits.
    expectArithmetic<uint16_t>(self, ncclHalf, {0x3e00, 0xc000, 0x4400},
                               {0x4300, 0xca00, 0x4400, 0xc000});
    expectArithmetic<uint16_t>(self, ncclBfloat16, {0x3fc0, 0xc000, 0x4080},
                               {0x4060, 0xc140, 0x4080, 0xc000});
    expectArithmetic<uint8_t>(self, ncclFloat8e4m3, {0x3c, 0xc0, 0x48}, {0x46, 0xd4, 0x48, 0xc0});
    expectArithmetic<uint8_t>(self, ncclFloat8e5m2, {0x3e, 0xc0, 0x44}, {0x43, 0xca, 0x44, 0xc0});

    expectReduction<float>(self, ncclFloat, ncclMax, {NAN, 2, NAN}, 2);
    expectReduction<int32_t>(self, ncclInt32, ncclAvg, {-7, -3, 2}, -2);
    expectReduction<double>(self, ncclDouble, ncclAvg, {3, 6, 12}, 7);
    // 49152 each: scaling comes first, or the sum would overflow.
    expectReduction<uint16_t>(self, ncclHalf, ncclAvg, {0x7a00, 0x7a00, 0x7a00}, 0x7a00);
  });
}

TEST(Reductions, OfEightBitFloatsNeedHopper) {
  World{1, 1, {{"HOSTWARP_DEVICE", "sm_80"}}}.run([](Rank& self) {
    uint8_t* data = uploaded<uint8_t>({1});
    OK(ncclBcast(data, 1, ncclFloat8e4m3, 0, self.comm, self.stream));
    EXPECT_EQ(ncclAllReduce(data, data, 1, ncclFloat8e4m3, ncclSum, self.comm, self.stream),
              ncclInvalidArgument);
  });
}

TEST(Reductions, ScaleEachRankByItsOwnFactor) {
  World{3}.run([](Rank& self) {
    float factor = self.rank + 1;
    ncclRedOp_t op;
    OK(ncclRedOpCreatePreMulSum(
        &op, self.rank == 1 ? uploaded<float>({factor}) : &factor, ncclFloat,
        self.rank == 1 ? ncclScalarDevice : ncclScalarHostImmediate, self.comm));
    expectReduction<float>(self, ncclFloat, op, {1, 10, 100}, 321);
  });
}

TEST(SendAndReceive, PairInOrderHoweverTheyAreGrouped) {
  for (const World& world : eachLayout(3)) {
    world.run([](Rank& self) {
      const int next = (self.rank + 1) % 3, previous = (self.rank + 2) % 3;
      int *from = uploaded<int>({self.rank, self.rank + 10, self.rank + 20}),
          *to = uploaded<int>({0, 0, 0});
      if (self.rank != 1) OK(ncclGroupStart());
      for (int i = 0; i < 2; ++i)
        OK(ncclRecv(to + i, 1, ncclInt, previous, self.comm, self.stream));
      OK(ncclAllReduce(from + 2, to + 2, 1, ncclInt, ncclSum, self.comm, self.stream));
      for (int i = 0; i < 2; ++i) OK(ncclSend(from + i, 1, ncclInt, next, self.comm, self.stream));
      if (self.rank != 1) OK(ncclGroupEnd());
      EXPECT_EQ(downloaded(to, 3), (std::vector{previous, previous + 10, 63}));
    });
  }
}

TEST(Split, OrdersEachColourByKey) {
  for (const World& world : eachLayout(5)) {
    world.run([](Rank& self) {
      Rank child = self;
      const int color = self.rank == 4 ? NCCL_SPLIT_NOCOLOR : self.rank % 2;
      OK(ncclCommSplit(self.comm, color, -self.rank, &child.comm, nullptr));
      self.expectToWork();
      OK(ncclCommDestroy(std::exchange(self.comm, nullptr)));
      ASSERT_EQ(child.comm == nullptr, self.rank == 4);
      if (!child.comm) return;
      OK(ncclCommUserRank(child.comm, &child.rank));
      OK(ncclCommCount(child.comm, &child.ranks));
      EXPECT_EQ(std::pair(child.rank, child.ranks), std::pair(1 - self.rank / 2, 2));
      child.expectToWork();
      OK(ncclCommDestroy(child.comm));
    });
  }
}

TEST(Split, FollowsAShrinkThatSomeRanksHadNoPartIn) {
  World{3}.run([](Rank& self) {
    int excluded = 2;
    Rank child = self;
    if (self.rank != excluded) {
      OK(ncclCommShrink(self.comm, &excluded, 1, &child.comm, nullptr, NCCL_SHRINK_DEFAULT));
      OK(ncclCommDestroy(child.comm));
    }
    OK(ncclCommSplit(self.comm, 0, 0, &child.comm, nullptr));
    child.expectToWork();
    OK(ncclCommDestroy(child.comm));
  });
}

TEST(NonBlocking, CallsReturnInProgress) {
  World{.joins = false}.run([](Rank& self) {
    const auto settle = [](ncclComm_t comm, ncclResult_t status) {
      EXPECT_EQ(status, ncclInProgress);
      while (status == ncclInProgress && usleep(1000) == 0) ncclCommGetAsyncError(comm, &status);
      OK(status);
    };
    ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
    config.blocking = 0;
    const ncclResult_t status = ncclCommInitRankConfig(&self.comm, 2, self.id, self.rank, &config);
    settle(self.comm, status);
    ncclComm_t child = nullptr;
    settle(self.comm, ncclCommSplit(self.comm, 0, 0, &child, nullptr));
    int* number = uploaded<int>({self.rank + 1});
    settle(child, ncclAllReduce(number, number, 1, ncclInt, ncclSum, child, self.stream));
    settle(child, ncclCommFinalize(child));
    OK(cudaStreamQuery(self.stream));
    EXPECT_EQ(downloaded(number, 1)[0], 3);
    OK(ncclCommDestroy(child));
  });
}

}  // namespace
