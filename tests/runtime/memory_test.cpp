#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <numeric>
#include <random>

#include "support.h"

namespace {

constexpr size_t kMiB = 1 << 20;

size_t freeBytes() {
  size_t bytes = 0;
  EXPECT_OK(cudaMemGetInfo(&bytes, nullptr));
  return bytes;
}

size_t residentBytes() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

TEST(Memory, LiveAllocationsNeverOverlapAndAllComeBack) {
  const size_t before = freeBytes();
  std::mt19937 random(1);
  std::map<char*, size_t> live;
  for (int step = 0; step < 20'000; ++step) {
    if (!live.empty() && random() % 5 < 2) {
      const auto victim = std::next(live.begin(), random() % std::min<size_t>(live.size(), 64));
      ASSERT_EQ(cudaFree(victim->first), cudaSuccess);
      live.erase(victim);
      continue;
    }
    const size_t bytes = 1 + random() % (step % 200 ? 5000 : 3 * kMiB);
    void* pointer = nullptr;
    ASSERT_EQ(cudaMalloc(&pointer, bytes), cudaSuccess);
    const auto [entry, isNew] = live.emplace(static_cast<char*>(pointer), bytes);
    ASSERT_TRUE(isNew);
    if (std::next(entry) != live.end()) ASSERT_LE(entry->first + bytes, std::next(entry)->first);
    if (entry != live.begin())
      ASSERT_LE(std::prev(entry)->first + std::prev(entry)->second, entry->first);
  }
  EXPECT_LT(freeBytes(), before);
  for (const auto& entry : live) ASSERT_EQ(cudaFree(entry.first), cudaSuccess);
  EXPECT_GE(freeBytes() + 2 * kMiB, before);  // One empty chunk is kept.
}

TEST(Memory, RefusesMoreThanIsFree) {
  void *most = nullptr, *more = nullptr;
  const size_t bytes = freeBytes() / 4 * 3;
  EXPECT_OK(cudaMalloc(&most, bytes));
  EXPECT_EQ(cudaMalloc(&more, bytes), cudaErrorMemoryAllocation);
  EXPECT_OK(cudaFree(most));
  EXPECT_OK(cudaMalloc(&more, bytes));
  EXPECT_OK(cudaFree(more));
}

TEST(Memory, BoxesOfAnySizeAreCopiedAndFilledExactly) {
  std::mt19937 random(2);
  std::vector<char> source(4 * kMiB), model(source.size()), actual(source.size());
  std::ranges::generate(source, [&] { return static_cast<char>(random()); });
  void* device = deviceZeros(source.size());
  for (int round = 0; round < 40; ++round) {
    const cudaExtent box{1 + random() % 900, 1 + random() % 200, 1 + random() % 12};
    const auto within = [&](void* base) {
      return cudaPitchedPtr{base, box.width + random() % 2 * 37, 0, box.height + random() % 2 * 3};
    };
    const cudaPitchedPtr from = within(source.data()), to = within(device);
    const bool fills = round % 3 == 0;
    const cudaMemcpy3DParms copy{
        .srcPtr = from, .dstPtr = to, .extent = box, .kind = cudaMemcpyDefault};
    EXPECT_OK(fills ? cudaMemset3D(to, round, box) : cudaMemcpy3D(&copy));
    for (size_t z = 0; z < box.depth; ++z) {
      for (size_t y = 0; y < box.height; ++y) {
        char* row = &model[(z * to.ysize + y) * to.pitch];
        std::memcpy(row, &source[(z * from.ysize + y) * from.pitch], box.width);
        if (fills) std::memset(row, round, box.width);
      }
    }
    EXPECT_OK(cudaMemcpy(actual.data(), device, actual.size(), cudaMemcpyDeviceToHost));
    ASSERT_TRUE(actual == model) << "round " << round;
  }
  EXPECT_OK(cudaFree(device));
}

TEST(Memory, APageableBoxIsReadBeforeItsStreamGetsThere) {
  cudaStream_t stream = newStream();
  void* device = deviceZeros(4);
  char rows[] = "ab..cd..";
  Gate gate(stream);
  EXPECT_OK(cudaMemcpy2DAsync(device, 2, rows, 4, 2, 2, cudaMemcpyHostToDevice, stream));
  std::ranges::fill(rows, 0);
  gate.open();
  EXPECT_OK(cudaMemcpyAsync(rows, device, 4, cudaMemcpyDeviceToHost, stream));
  EXPECT_STREQ(rows, "abcd");
}

TEST(Memory, APageIsWritableIfAnyOfItsRegistrationsIs) {
  EXPECT_IN_NEW_PROCESS({}, "illegal address", {
    constexpr size_t kPage = 4096;
    auto* pages = static_cast<char*>(
        mmap(nullptr, 3 * kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    char* counter = pages + kPage + 64;
    EXPECT_OK(cudaHostRegister(pages, kPage + 64, cudaHostRegisterReadOnly));
    EXPECT_OK(cudaHostRegister(counter, 64, cudaHostRegisterDefault));
    EXPECT_OK(cudaHostRegister(counter + 64, kPage, cudaHostRegisterReadOnly));
    EXPECT_OK(launch("increment", counter));
    EXPECT_OK(cudaDeviceSynchronize());
    EXPECT_EQ(*counter, 1);
    EXPECT_OK(launch("increment", pages + 2 * kPage));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  });
}

TEST(Pools, GiveAPendingFreeOnlyToItsOwnStream) {
  cudaStream_t stream = newStream(), other = newStream();
  const size_t bytes = freeBytes() / 8;
  void *first = nullptr, *again = nullptr, *elsewhere = nullptr;
  Gate gate(stream);
  EXPECT_OK(cudaMallocAsync(&first, bytes, stream));
  again = first;
  for (int round = 0; round < 100; ++round) {
    EXPECT_OK(cudaFreeAsync(again, stream));
    EXPECT_OK(cudaMallocAsync(&again, bytes, stream));
  }
  EXPECT_EQ(again, first);
  EXPECT_OK(cudaFreeAsync(again, stream));
  EXPECT_OK(cudaMallocAsync(&elsewhere, bytes, other));
  EXPECT_NE(elsewhere, first);
  EXPECT_OK(cudaFreeAsync(elsewhere, other));
  gate.open();
  EXPECT_OK(cudaDeviceSynchronize());
}

TEST(Pools, KeepMemoryForPendingWorkWhenDestroyed) {
  cudaStream_t stream = newStream();
  const cudaMemPoolProps properties{
      cudaMemAllocationTypePinned, {}, {cudaMemLocationTypeDevice, 0}};
  cudaMemPool_t pool = nullptr;
  void* data = nullptr;
  EXPECT_OK(cudaMemPoolCreate(&pool, &properties));
  EXPECT_OK(cudaMallocFromPoolAsync(&data, 4 * kMiB, pool, stream));
  Gate gate(stream);
  EXPECT_OK(launch("increment", data, 4, 32, stream));
  EXPECT_OK(cudaFreeAsync(data, stream));
  EXPECT_OK(cudaMemPoolDestroy(pool));
  gate.open();
  EXPECT_OK(cudaStreamSynchronize(stream));
}

TEST(Memory, StaysFlatOverManyRoundsOfEverything) {
  void* counter = deviceZeros(sizeof(int));
  const auto churn = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      cudaStream_t stream = newStream(cudaStreamDefault);
      cudaEvent_t event = nullptr;
      void* scratch = nullptr;
      EXPECT_OK(cudaEventCreate(&event));
      EXPECT_OK(cudaMallocAsync(&scratch, 1 + round % 3000, stream));
      EXPECT_OK(launch("increment", counter));
      EXPECT_OK(cudaEventRecord(event, stream));
      EXPECT_OK(cudaFreeAsync(scratch, stream));
      EXPECT_OK(cudaEventDestroy(event));
      EXPECT_OK(cudaStreamDestroy(stream));
      if (round % 256 == 0) EXPECT_OK(cudaStreamSynchronize(nullptr));
    }
    EXPECT_OK(cudaDeviceSynchronize());
  };
  churn(20'000);
  const size_t before = residentBytes();
  churn(100'000);
  EXPECT_LT(residentBytes(), before + 6 * kMiB);
  EXPECT_EQ(firstInt(counter), 120'000);
}

}  // namespace
