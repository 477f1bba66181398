#include "world.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <thread>
#include <utility>

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

void Rank::useDevice() {
  OK(cudaSetDevice(rank));
  OK(cudaStreamCreate(&stream));
}

void Rank::join() { OK(ncclCommInitRank(&comm, ranks, id, rank)); }

void Rank::expectToWork() const {
  int* number = uploaded<int>({rank + 1});
  OK(ncclAllReduce(number, number, 1, ncclInt, ncclSum, comm, stream));
  EXPECT_EQ(downloaded(number, 1)[0], ranks * (ranks + 1) / 2);
}

void Rank::expectFailure(ncclResult_t status, const std::string& text) {
  ncclResult_t error = ncclSuccess;
  while (error == ncclSuccess) {
    // Whatever follows a failed operation would use a wrong result.
    ASSERT_NE(cudaStreamQuery(stream), cudaSuccess);
    usleep(2000);
    OK(ncclCommGetAsyncError(comm, &error));
  }
  EXPECT_EQ(error, status);
  EXPECT_PRED2(contains, ncclGetLastError(comm), text);
  abort();
}

void Rank::abort() {
  OK(ncclCommAbort(std::exchange(comm, nullptr)));
  OK(cudaStreamSynchronize(stream));
}

pid_t startChild(const std::function<void()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child != 0) return child;
  alarm(120);
  body();
  std::exit(testing::Test::HasFailure());
}

int awaitChild(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

World::Outcome World::outcomeOf(const std::function<void(Rank&)>& body) const {
  // Made before the ranks are forked, as programs do.
  ncclUniqueId id;
  EXPECT_EQ(ncclGetUniqueId(&id), ncclSuccess);
  const auto runRank = [&](int number) {
    Rank rank{number, ranks, id};
    rank.useDevice();
    if (joins) rank.join();
    if (!joins || rank.comm) body(rank);
    OK(ncclCommDestroy(rank.comm));
  };
  const int errors = memfd_create("errors", 0);
  fcntl(errors, F_SETFL, O_APPEND);
  std::map<int, pid_t> children;
  for (int first = 0; first < ranks; first += ranksPerProcess) {
    children[first] = startChild([&] {
      dup2(errors, STDERR_FILENO);
      setenv("HOSTWARP_DEVICES", std::to_string(ranks).c_str(), 1);
      setenv("HOSTWARP_THREADS", "1", 1);
      for (const auto& [name, value] : environment) setenv(name.c_str(), value.c_str(), 1);
      std::vector<std::jthread> threads;
      for (int number = first; number < std::min(ranks, first + ranksPerProcess); ++number)
        threads.emplace_back(runRank, number);
    });
  }
  Outcome outcome;
  for (const auto& [first, child] : children)
    outcome.failedProcesses += awaitChild(child) != (first == killedRank ? SIGKILL : 0);
  std::getline(std::ifstream("/proc/self/fd/" + std::to_string(errors)), outcome.errors, '\0');
  close(errors);
  return outcome;
}

void World::run(const std::function<void(Rank&)>& body) const {
  const Outcome outcome = outcomeOf(body);
  EXPECT_EQ(outcome.failedProcesses, 0)
      << ranks << " ranks, " << ranksPerProcess << " in each process, with "
      << testing::PrintToString(environment) << "\n"
      << outcome.errors;
}

std::vector<World> eachLayout(int ranks) {
  return {{ranks, ranks},
          {ranks, 1},
          {ranks, 1, {{"NCCL_P2P_DISABLE", "1"}}},
          {ranks, ranks > 2 ? 2 : 1, {{"NCCL_SHM_DISABLE", "1"}}}};
}
