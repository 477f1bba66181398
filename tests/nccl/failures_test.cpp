// Where NCCL would hang, every rank gets an error that says why.
#include <atomic>
#include <csignal>
#include <utility>

#include "world.h"

namespace {

int* zeros(size_t count = 16) { return uploaded(std::vector<int>(count)); }

// Rank 1 is the odd one.
void expectDisagreement(const std::function<ncclResult_t(Rank&, int*, bool isOdd)>& call,
                        const std::string& usual, const std::string& odd) {
  for (const World& world : eachLayout(2)) {
    world.run([&](Rank& self) {
      OK(call(self, zeros(), self.rank == 1));
      self.expectFailure(ncclInvalidUsage, "rank 0 called " + usual + ", but rank 1 called " + odd);
    });
  }
}

TEST(Disagreement, OnTheCount) {
  expectDisagreement(
      [](Rank& self, int* data, bool isOdd) {
        return ncclBcast(data, isOdd ? 0 : 8, ncclInt, 0, self.comm, self.stream);
      },
      "ncclBroadcast(count 8, ncclInt32, root 0)", "ncclBroadcast(count 0, ncclInt32, root 0)");
}

TEST(Disagreement, OnTheRoot) {
  expectDisagreement(
      [](Rank& self, int* data, bool) {
        return ncclBcast(data, 8, ncclInt, self.rank, self.comm, self.stream);
      },
      "ncclBroadcast(count 8, ncclInt32, root 0)", "ncclBroadcast(count 8, ncclInt32, root 1)");
}

TEST(Disagreement, OnTheOperation) {
  expectDisagreement(
      [](Rank& self, int* data, bool isOdd) {
        return (isOdd ? ncclReduceScatter : ncclAllReduce)(data, data + 8, 4, ncclInt, ncclMax,
                                                           self.comm, self.stream);
      },
      "ncclAllReduce(count 4, ncclInt32, ncclMax)",
      "ncclReduceScatter(count 4, ncclInt32, ncclMax)");
}

TEST(Disagreement, OnTheTypeOfASend) {
  expectDisagreement(
      [](Rank& self, int* data, bool isOdd) {
        return isOdd ? ncclRecv(data, 4, ncclFloat, 0, self.comm, self.stream)
                     : ncclSend(data, 4, ncclInt, 1, self.comm, self.stream);
      },
      "ncclSend(count 4, ncclInt32, to rank 1)", "ncclRecv(count 4, ncclFloat32, from rank 0)");
}

TEST(Disagreement, FaultsTheDeviceOfAProgramThatNeverAsks) {
  const World::Outcome outcome = World{}.outcomeOf([](Rank& self) {
    int* data = zeros();
    OK(ncclAllReduce(data, data, 1, ncclInt, self.rank ? ncclMin : ncclSum, self.comm,
                     self.stream));
    EXPECT_EQ(cudaStreamSynchronize(self.stream), cudaErrorLaunchFailure);
    EXPECT_EQ(ncclCommDestroy(std::exchange(self.comm, nullptr)), ncclInvalidUsage);
  });
  EXPECT_EQ(outcome.failedProcesses, 0);
  EXPECT_PRED2(contains, outcome.errors,
               "but rank 1 called ncclAllReduce(count 1, ncclInt32, ncclMin)");
}

TEST(Deadlock, OfARingThatSendsFirst) {
  for (const World& world : eachLayout(3)) {
    world.run([](Rank& self) {
      OK(ncclSend(zeros(), 4, ncclInt, (self.rank + 1) % 3, self.comm, self.stream));
      self.expectFailure(ncclInvalidUsage,
                         "rank 2 waits for rank 0 in ncclSend(count 4, ncclInt32, to rank 0)");
    });
  }
}

TEST(Deadlock, IsNotARankThatIsLate) {
  World{3, 3}.run([](Rank& self) {
    int* data = uploaded<int>({self.rank});
    if (self.rank == 2) usleep(500'000);
    if (self.rank < 2) OK(ncclRecv(data, 1, ncclInt, self.rank + 1, self.comm, self.stream));
    if (self.rank > 0) OK(ncclSend(data, 1, ncclInt, self.rank - 1, self.comm, self.stream));
    EXPECT_EQ(downloaded(data, 1)[0], 2);
  });
}

TEST(Death, InMidCollectiveFailsTheOthersWhoCanGoOnWithoutIt) {
  for (const char* usesSockets : {"0", "1"}) {
    const World world{3, 1, {{"NCCL_SHM_DISABLE", usesSockets}}, true, /*killedRank=*/2};
    world.run([](Rank& self) {
      constexpr size_t kCount = 1 << 20;
      int* data = zeros(kCount);
      // Far more than can end before the signal.
      for (int i = 0; i < 200; ++i) {
        if (ncclAllReduce(data, data, kCount, ncclInt, ncclSum, self.comm, self.stream)) break;
        if (self.rank == 2 && i == 0) OK(cudaStreamSynchronize(self.stream));
        if (self.rank != 2 || i != 20) continue;
        cudaStreamQuery(self.stream);
        usleep(5000);
        raise(SIGKILL);
      }
      ncclResult_t error = ncclSuccess;
      while (error == ncclSuccess && usleep(2000) == 0) ncclCommGetAsyncError(self.comm, &error);
      EXPECT_EQ(error, ncclRemoteError);
      EXPECT_PRED2(contains, ncclGetLastError(nullptr), "since rank 2 ");

      int dead = 2;
      Rank survivor{self.rank, 2, {}, nullptr, self.stream};
      OK(ncclCommShrink(self.comm, &dead, 1, &survivor.comm, nullptr, NCCL_SHRINK_ABORT));
      self.abort();
      survivor.expectToWork();
      self.comm = survivor.comm;
    });
  }
}

TEST(Death, IsNoticedThoughAChildKeepsTheSocketsOpen) {
  World{.killedRank = 1}.run([](Rank& self) {
    self.expectToWork();
    if (self.rank == 1) {
      if (fork() == 0) _exit(static_cast<int>(sleep(5)));
      raise(SIGKILL);
    }
    OK(ncclRecv(zeros(), 1, ncclInt, 1, self.comm, self.stream));
    self.expectFailure(ncclRemoteError, ") has ended");
  });
}

TEST(Departure, FailsOnlyThoseWhoNeedTheRank) {
  for (const World& world : eachLayout(3)) {
    world.run([](Rank& self) {
      if (self.rank == 2) return;
      int* data = uploaded<int>({self.rank + 5});
      usleep(50'000);
      OK(self.rank ? ncclRecv(data, 1, ncclInt, 0, self.comm, self.stream)
                   : ncclSend(data, 1, ncclInt, 1, self.comm, self.stream));
      EXPECT_EQ(downloaded(data, 1)[0], 5);
      OK(ncclSend(data, 1, ncclInt, 2, self.comm, self.stream));
      self.expectFailure(ncclRemoteError, "rank 2 has destroyed its communicator");
    });
  }
}

TEST(Departure, WithoutDestroyingLosesNoResult) {
  for (const char* usesSockets : {"0", "1"}) {
    World{4, 1, {{"NCCL_SHM_DISABLE", usesSockets}}}.run([](Rank& self) {
      self.expectToWork();
      _exit(testing::Test::HasFailure());
    });
  }
}

TEST(Abort, EndsAnOperationThatWaits) {
  World{2, 2}.run([](Rank& self) {
    static std::atomic<bool> hasAborted = false;
    int* data = zeros();
    if (self.rank == 1) hasAborted.wait(false);
    OK(ncclAllReduce(data, data, 1, ncclInt, ncclSum, self.comm, self.stream));
    if (self.rank == 1) return self.expectFailure(ncclRemoteError, "rank 0 has aborted");
    EXPECT_EQ(cudaStreamQuery(self.stream), cudaErrorNotReady);
    self.abort();
    hasAborted = true;
    hasAborted.notify_all();
  });
}

TEST(Revoke, EndsOperationsButAllowsASplit) {
  World{}.run([](Rank& self) {
    int* data = zeros();
    if (self.rank == 0) OK(ncclRecv(data, 1, ncclInt, 1, self.comm, self.stream));
    OK(ncclCommRevoke(self.comm, NCCL_REVOKE_DEFAULT));
    OK(cudaStreamSynchronize(self.stream));
    EXPECT_EQ(ncclBcast(data, 1, ncclInt, 0, self.comm, self.stream), ncclInvalidUsage);
    Rank child = self;
    OK(ncclCommSplit(self.comm, 0, 0, &child.comm, nullptr));
    child.expectToWork();
    OK(ncclCommDestroy(child.comm));
  });
}

TEST(Hang, IsExplainedWhenTheProgramIsEnded) {
  const World::Outcome outcome = World{2, 2}.outcomeOf([](Rank& self) {
    struct sigaction action{};
    // Hostwarp takes the signal once it has something to say.
    while (self.rank == 1 && action.sa_handler == SIG_DFL && usleep(5000) == 0)
      sigaction(SIGTERM, nullptr, &action);
    if (self.rank == 1) raise(SIGTERM);
    OK(ncclBcast(zeros(), 2, ncclInt, 1, self.comm, self.stream));
    cudaStreamSynchronize(self.stream);
  });
  EXPECT_PRED2(contains, outcome.errors,
               "ncclBroadcast on rank 0 waits for rank 1 to take part in ncclBroadcast(count 2,");
}

TEST(Abort, EndsAJoinThatWaits) {
  World{.joins = false}.run([](Rank& self) {
    if (self.rank == 1) return;
    ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
    config.blocking = 0;
    EXPECT_EQ(ncclCommInitRankConfig(&self.comm, 2, self.id, 0, &config), ncclInProgress);
    EXPECT_EQ(ncclBcast(nullptr, 0, ncclInt, 0, self.comm, self.stream), ncclInvalidArgument);
    self.abort();
  });
}

TEST(Fault, OfOneDeviceFailsTheOthers) {
  World{2, 2}.run([](Rank& self) {
    int onHost = 0;
    int* data = self.rank == 0 ? &onHost : zeros();
    OK(ncclAllReduce(data, data, 1, ncclInt, ncclSum, self.comm, self.stream));
    if (self.rank == 1) return self.expectFailure(ncclRemoteError, "device of rank 0 has faulted");
    EXPECT_EQ(cudaStreamSynchronize(self.stream), cudaErrorIllegalAddress);
    OK(ncclCommAbort(std::exchange(self.comm, nullptr)));
  });
}

TEST(Joining, FailsForAllIfRanksDisagreeOrShareADevice) {
  const auto expectRefusal = [](auto ranksOf, auto rankOf, const std::string& text) {
    World{.joins = false}.run([&](Rank& self) {
      OK(cudaSetDevice(0));
      EXPECT_EQ(ncclCommInitRank(&self.comm, ranksOf(self.rank), self.id, rankOf(self.rank)),
                ncclInvalidUsage);
      EXPECT_EQ(self.comm, nullptr);
      EXPECT_PRED2(contains, ncclGetLastError(nullptr), text);
    });
  };
  const auto two = [](int) { return 2; };
  expectRefusal([](int rank) { return 2 + rank; }, std::identity(), "rank 1 expects 3");
  expectRefusal(two, [](int) { return 1; }, "both claim to be rank 1");
  expectRefusal(two, std::identity(), "ranks 0 and 1 are on the same device");
}

}  // namespace
