#include <string>
#include <thread>

#include "support.h"

namespace {

TEST(Launches, WorkForMoreBlockShapesThanAreCompiledExactly) {
  void* counts = deviceZeros(64 * sizeof(int));
  for (unsigned threads = 1; threads <= 64; ++threads)
    EXPECT_OK(launch("increment", counts, 1, threads));
  for (int i = 0; i < 64; ++i) EXPECT_EQ(firstInt(static_cast<int*>(counts) + i), 64 - i);
}

TEST(Launches, PrintOnlyWhenTheHostLooksAtTheDevice) {
  cudaStream_t stream = newStream();
  void* done = nullptr;
  EXPECT_OK(cudaHostAlloc(&done, sizeof(int), 0));
  const auto printedAfter = [&](auto call) {
    volatile int& flag = *static_cast<int*>(done);
    flag = 0;
    testing::internal::CaptureStdout();
    EXPECT_OK(launch("greet", nullptr, 1, 1, stream));
    EXPECT_OK(launch("increment", done, 1, 1, stream));
    while (flag == 0) std::this_thread::yield();
    call();
    return testing::internal::GetCapturedStdout();
  };
  EXPECT_EQ(printedAfter([] {}), "");
  EXPECT_EQ(printedAfter([&] { cudaStreamQuery(stream); }), "hi\nhi\n");
  EXPECT_EQ(printedAfter([] { cudaStreamSynchronize(nullptr); }), "hi\n");
  EXPECT_EQ(printedAfter([&] { firstInt(done); }), "hi\n");
}

TEST(Launches, ThatWaitForEachOtherEndWithOneWorker) {
  EXPECT_IN_NEW_PROCESS(with("HOSTWARP_THREADS", "1"), "^$", {
    void* flag = deviceZeros(sizeof(int));
    cudaStream_t waiter = newStream();
    EXPECT_OK(launch("await", flag, 5000, 32, waiter));
    EXPECT_OK(launch("increment", flag, 1, 1, newStream()));
    EXPECT_OK(cudaStreamSynchronize(waiter));
  });
}

TEST(Launches, BlockIfTheEnvironmentAsks) {
  EXPECT_IN_NEW_PROCESS(with("CUDA_LAUNCH_BLOCKING", "1"), "kernel increment",
                        EXPECT_EQ(launch("increment", nullptr), cudaErrorIllegalAddress));
}

TEST(Faults, AreReportedOnceWithTheKernelAndTheCause) {
  const char* message =
      "^hostwarp: kernel increment, in block \\[[0-9]+,0,0\\], accessed an illegal address, "
      "0x[0-9a-f]+, which is host memory that is neither pinned nor registered\n$";
  EXPECT_IN_NEW_PROCESS({}, message, {
    std::vector<int> pageable(64 * 32);
    EXPECT_OK(launch("increment", pageable.data(), 64, 32));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    EXPECT_EQ(pageable, std::vector<int>(64 * 32));
  });
}

TEST(Faults, NameAnOverrunOfSharedMemory) {
  EXPECT_IN_NEW_PROCESS({}, "illegal address: it is outside the block's shared memory", {
    EXPECT_OK(launch("overrun_shared", nullptr));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  });
}

TEST(Faults, IncludeUsingALargeAllocationAfterItIsFreed) {
  EXPECT_IN_NEW_PROCESS({}, "which is in no allocation", {
    void* data = deviceZeros(8 << 20);
    EXPECT_OK(cudaFree(data));
    EXPECT_OK(launch("increment", data));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  });
}

TEST(Faults, IncludeABlockThatCanNeverProceed) {
  EXPECT_IN_NEW_PROCESS({}, "kernel mismatch, .* can never proceed", {
    EXPECT_OK(launch("mismatch", nullptr, 3, 64));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
  });
}

TEST(Faults, IncludeRunningOutOfStack) {
  EXPECT_IN_NEW_PROCESS({}, "kernel bottomless, .* overflowed its stack", {
    EXPECT_OK(launch("bottomless", deviceZeros(sizeof(int)), 3, 64));
    EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  });
}

TEST(Faults, EndKernelsThatWaitForTheFaultyOne) {
  EXPECT_IN_NEW_PROCESS({}, "kernel increment", {
    void* flag = deviceZeros(sizeof(int));
    cudaStream_t other = newStream();
    EXPECT_OK(launch("await", flag, 1, 1, newStream()));
    EXPECT_OK(launch("increment", nullptr, 1, 1, other));
    EXPECT_EQ(cuCtxSynchronize_v2(nullptr), CUDA_ERROR_ILLEGAL_ADDRESS);
  });
}

}  // namespace
