// Runs a test's ranks in children of this process, which itself never starts CUDA.
#pragma once

#include <gtest/gtest.h>
#include <nccl.h>

#include <functional>
#include <map>
#include <string>
#include <vector>

#define OK(...)                                                               \
  do {                                                                        \
    ASSERT_EQ(static_cast<int>(__VA_ARGS__), 0) << ncclGetLastError(nullptr); \
  } while (false)

// Device memory that lives as long as its process.
template <class T>
T* uploaded(const std::vector<T>& values) {
  T* pointer = nullptr;
  EXPECT_EQ(cudaMalloc(&pointer, values.size() * sizeof(T)), cudaSuccess);
  cudaMemcpy(pointer, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return pointer;
}

template <class T>
std::vector<T> downloaded(const T* pointer, size_t count) {
  std::vector<T> values(count);
  EXPECT_EQ(cudaMemcpy(values.data(), pointer, count * sizeof(T), cudaMemcpyDeviceToHost),
            cudaSuccess);
  return values;
}

struct Rank {
  int rank, ranks;
  ncclUniqueId id;
  ncclComm_t comm = nullptr;  // It is destroyed afterwards, unless the test makes it null.
  cudaStream_t stream = nullptr;

  // Makes the stream, on the device with the rank's number.
  void useDevice();
  void join();
  // Sums the ranks' numbers.
  void expectToWork() const;
  // Waits for the asynchronous error, which must have that status and text, and then aborts.
  void expectFailure(ncclResult_t status, const std::string& text);
  void abort();
};

struct World {
  int ranks = 2;
  int ranksPerProcess = 1;
  std::map<std::string, std::string> environment = {};  // NOLINT(*-redundant-member-init)
  bool joins = true;
  int killedRank = -1;

  struct Outcome {
    int failedProcesses = 0;
    std::string errors;
  };
  Outcome outcomeOf(const std::function<void(Rank&)>& body) const;
  void run(const std::function<void(Rank&)>& body) const;
};

// Ranks as threads, and as processes with each of the three routes for their data.
std::vector<World> eachLayout(int ranks);

// The child fails if an expectation does, or if it hangs.
pid_t startChild(const std::function<void()>& body);
// Its status, as waitpid() gives it.
int awaitChild(pid_t child);
bool contains(const std::string& text, const std::string& part);
